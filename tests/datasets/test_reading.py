import gzip

import pytest
from support import TINY_KEY, TINY_XML

from wsdbatch.datasets.reading import read_dataset
from wsdbatch.errors import FileFormatError


@pytest.fixture
def read(lexicon, write):
    def read_files(xml=TINY_XML, key=TINY_KEY, **options):
        keys = [write("tiny.key", key)] if key is not None else []
        return read_dataset([write("tiny.xml", xml)], lexicon, keys, **options)

    return read_files


def test_unified_format(read):
    dataset = read()
    assert dataset.targets[1].gold == ("dog%1:05:00::", "dog%1:18:01::")
    dog = list(dataset.instances(reach=1))[1]
    assert dog.word == ("dog", "n")
    assert dog.context(0)[0] == []
    assert [token.lemma for token in dog.context(1)[0]] == ["she", "deposit", "money", "bank"]


def test_bare_words_are_context(read):
    dataset = read(TINY_XML.replace('<wf lemma="money" pos="NOUN">money</wf>', "her savings"))
    assert [token.text for token in dataset.sentences[0].tokens][2:] == ["her", "savings", "bank"]
    assert dataset.targets[0].position == 4


def test_unkeyed_instances_are_left_out_only_on_request(read, capsys):
    assert len(read(key=TINY_KEY.partition("\n")[2], skip_unkeyed=True).targets) == 4
    assert "'t0'; they are left out" in capsys.readouterr().err


def test_context_stays_inside_its_text(read):
    dataset = read(TINY_XML.replace('<sentence id="d0.s1">', '</text><text id="d1"><sentence>'))
    assert list(dataset.instances(reach=5))[1].before == ()


@pytest.mark.parametrize(
    "key",
    [
        "\ufeff" + TINY_KEY.replace("\n", "\r\n"),
        TINY_KEY.replace("\n", "\r"),
        TINY_KEY.replace(" ", "\t"),
        TINY_KEY.replace(" ", ";").replace("\n", ";;\n;;\n"),
        '"' + TINY_KEY.strip().replace(" ", '","').replace("\n", '"\n"') + '"',
        "Gold senses, May\n\nid sense\n" + TINY_KEY,
        TINY_KEY.upper(),
        TINY_KEY + TINY_KEY,
        "".join(f"d0 {line} !! checked\n" for line in TINY_KEY.splitlines()),
    ],
)
def test_keys_as_people_save_them(read, key):
    assert read(key=key) == read()


def test_other_encodings(read):
    xml = TINY_XML.replace("She", "Zoë")
    assert read(xml.replace("UTF-8", "ISO-8859-1").encode("latin-1")) == read(xml)
    assert read(key=TINY_KEY.encode("utf-16"), encoding="utf-16") == read()


def test_xml_without_a_declaration_takes_the_named_encoding(read):
    xml = TINY_XML.replace("She", "Zoë").partition("\n")[2]
    assert read(xml.encode("mac_roman"), encoding="mac_roman") == read(xml)


def test_one_answer_matches_every_spelling_of_a_satellite(read):
    written, standard = "typical%3:00:00:normal:01", "typical%5:00:00:normal:01"
    dataset = read(
        key=TINY_KEY.replace("bank%1:14:00::", written).replace("bing%1:13:00::", standard)
    )
    assert (
        dataset.targets[0].gold
        == dataset.targets[3].gold
        == (dataset.label_map.label_of(standard),)
        == (written,)
    )


def test_a_folder_with_its_key_and_gzip(read, write, lexicon):
    write("set/tiny.gold.key.txt", TINY_KEY)
    folder = write("set/tiny.data.xml.gz", gzip.compress(TINY_XML.encode())).parent
    assert read_dataset([folder], lexicon) == read()


@pytest.mark.parametrize(
    ("xml", "key", "message"),
    [
        (TINY_XML[:-30], TINY_KEY, r"tiny.xml, line \d+: not well-formed"),
        ("", TINY_KEY, "tiny.xml.*not well-formed"),
        (TINY_KEY, TINY_XML, "tiny.xml, line 1: not well-formed"),
        ("<html/>", TINY_KEY, "no instances found"),
        (TINY_XML.replace('"t1"', '"t0"'), TINY_KEY, "line 11: the id 't0' was already used"),
        (TINY_XML.replace(' lemma="dog"', ""), TINY_KEY, "line 11: <instance> has no lemma"),
        (TINY_XML.replace('"VERB">bark', '"DET">bark'), TINY_KEY, "line 12: .*'DET'"),
        (TINY_XML, "", "tiny.key: the key is empty"),
        (TINY_XML, TINY_KEY.replace("t2", "t9"), "tiny.key, line 3: .*names no instance"),
        (TINY_XML, TINY_KEY.replace("t0", "t9"), "tiny.key, line 1: .*names no instance"),
        (TINY_XML, TINY_KEY.replace(" bark%2:32:00::", ""), "line 3: 't2' has no sense"),
        (TINY_XML, TINY_KEY[:-6], "line 5: .*not a whole sense key"),
        (TINY_XML, TINY_KEY + "t0 bank%1:17:01::", "line 6: 't0' already has other senses"),
        (TINY_XML, TINY_KEY.partition("\n")[2], "tiny.xml, line 8: 1 instances have no gold"),
        (TINY_XML, TINY_KEY.encode() + b"caf\xe9", "line 6: .*--encoding"),
        (TINY_XML, TINY_KEY.encode("utf-16"), "line 1: .*--encoding"),
    ],
)
def test_bad_files_are_named_with_their_line(read, xml, key, message):
    with pytest.raises(FileFormatError, match=message):
        read(xml, key)


def test_xml_opens_no_other_file(read, write):
    other = write("other.txt", "private")
    doctype = f'<!DOCTYPE corpus [<!ENTITY x SYSTEM "{other.as_uri()}">]>\n<corpus'
    with pytest.raises(FileFormatError, match="not well-formed"):
        read(TINY_XML.replace("<corpus", doctype).replace("She", "&x;"))


def test_semcor_keys(read, lexicon):
    dataset = read(
        """<contextfile><context filename="br-x"><p><s>
        <wf pos="JJ" lemma="hard" lexsn="3:00:01::;3:00:02::">hard</wf><punc>,</punc>
        <wf pos="JJ" lemma="previous" lexsn="5:00:00:preceding(a):00">previous</wf>
        <wf pos="NNS">dogs</wf><wf pos="VB" lemma="have" lexsn="2:42:05::">had</wf>
        </s></p></context></contextfile>""",
        key=None,
    )
    assert [target.gold for target in dataset.targets] == [
        ("hard%3:00:01::", "hard%3:00:02::"),
        ("previous%5:00:00:preceding:00",),
        ("have%2:42:05::",),
    ]
    assert dataset.sentences[0].tokens[3] == ("dogs", "dog", "n")
    assert dataset.summary(lexicon.wordnet)["unreachable_keys"] == 1


def test_a_file_alone_with_a_key_of_another_name(read, write, lexicon):
    write("task/EnglishAW.test.key", TINY_KEY)
    assert read_dataset([write("task/english-all-words.xml", TINY_XML)], lexicon) == read()
