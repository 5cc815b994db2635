"""SENSEVAL's own formats, and WordNet 1.7's keys."""

import pytest

from wsdbatch.datasets.formats.vectors import context_bag, vector_line
from wsdbatch.datasets.reading import read_dataset
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.errors import FileFormatError
from wsdbatch.text.instances import Example

SAMPLE = """<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE corpus SYSTEM "lexical-sample.dtd">
<corpus lang="english"><lexelt item="{item}">
<instance id="x.1">{answers}
<context>{context}</context>
</instance></lexelt></corpus>"""


@pytest.fixture
def read(lexicon, write):
    def read_sample(context, item="bank.n", labels=("U",), edit=str, **options):
        answers = "".join(f'<answer instance="x.1" senseid="{label}"/>' for label in labels)
        xml = edit(SAMPLE.format(context=context, item=item, answers=answers))
        return read_dataset([write("sample.xml", xml.encode("latin-1"))], lexicon, **options)

    return read_sample


def words(dataset):
    return [token.text for sentence in dataset.sentences for token in sentence.tokens]


@pytest.mark.parametrize(
    ("context", "tokens"),
    [
        ("a <!--<wf>x</wf--> <head>bank</head>", "a bank"),
        ("&bquo;caf&eacute; café&equo; \x97 <head>bank</head>s", '" café café " — bank s'),
        ("[p] [hi]A [/hi] &formula; <head>bank</head> [/p]", "A bank"),
        ("AT&T & <head>bank</head> < 3", "AT & T & bank < 3"),
        ('<s snum=4> a <p="DT"/> <&I .> <head>bank <p="NN"/></head> <@>', "a bank"),
        ('<wf pos="DT">a</wf> FRASL <head> <wf pos="NN">bank</wf></head>', "a FRASL bank"),
    ],
)
def test_contexts(read, context, tokens):
    dataset = read(context)
    assert words(dataset) == tokens.split()
    (instance,) = dataset.instances()
    assert instance.sentence[instance.position].text == "bank"


def test_satellites_make_a_phrase(read):
    context = 'Mr. B. <head sats="s gone">called</head> it <sat id="s">off</sat>. So.'
    (instance,) = read(context, item="call-v").instances()
    assert (instance.word, instance.phrase) == (("call", "v"), ("call_off", "v"))
    assert len(instance.sentence) == 8


def test_several_documents_in_one_file(read):
    dataset = read("<head>bank</head>", edit=lambda xml: f"{xml}\n{xml.replace('x.1', 'x.2')}")
    assert [target.id for target in dataset.targets] == ["x.1", "x.2"]


def test_no_instance_is_dropped_in_silence(read):
    with pytest.raises(FileFormatError, match=r"line 4: the instance 'x.1' has no <head>"):
        read("bank")
    with pytest.raises(FileFormatError, match="line 6: not well-formed"):
        read("&bquo;<head>bank</head>", edit=lambda xml: xml[:-12])


@pytest.mark.parametrize(
    ("name", "count"), [("hard", 4333), ("interest", 2368), ("line", 4146), ("serve", 4378)]
)
def test_nltks_files(lexicon, name, count):
    dataset = read_dataset([nltk_part("senseval") / f"{name}.pos"], lexicon)
    assert len(dataset.targets) == count
    assert {target.word.lemma for target in dataset.targets} == {name}
    assert not any(" " in target.id for target in dataset.targets)


def test_all_words(lexicon, write):
    xml = """<corpus><text id="d0">The\n<head id="a">dogs</head>\n<head id="b" sats="b">gave</head>
        <sat id="b">up</sat>\n.\nIt\n<head id="c">'s</head>\n<head id="d">better</head>
        </text></corpus>"""
    key = write("key", "".join(f"d0 {id_}  U\r\n" for id_ in "abcd"))
    dataset = read_dataset([write("aw.xml", xml)], lexicon, [key])
    assert [target.word for target in dataset.targets] == [
        ("dog", "n"),
        ("give_up", "v"),
        ("be", "v"),
        ("good", "a"),
    ]


def test_gold_stays_and_answers_are_respelled(read, write):
    labels = (
        "wash_one-s_hands%2:32:00::",
        "vital%5:00:00:alive(p):01",
        "MONEY",
        "bank%1:99:00::",
        "P",
    )
    retired = "old_key\tlast_version\twn30_same_lemma_key\nbank%1:99:00::\t1.7\tbank%1:17:01::\n"
    keymaps = write("own", "label,sense\nMONEY,bank%1:14:00::"), write("retired", retired)
    dataset = read("<head>bank</head>", labels=labels, keymaps=keymaps)
    assert dataset.targets[0].gold == labels
    assert dataset.label_map.labels == {
        "wash_one's_hands%2:32:00::": labels[0],
        "vital%5:00:00:alive:01": labels[1],
        "bank%1:14:00::": labels[2],
        "bank%1:17:01::": labels[3],
    }


def test_a_key_that_changed_its_meaning_is_not_right_twice(read, write):
    keymap = write("own", "bank%1:14:00:: bank%1:17:01::")
    label_map = read("<head>bank</head>", labels=["bank%1:17:01::"], keymaps=[keymap]).label_map
    assert (
        label_map.label_of("bank%1:14:00::")
        == "bank%1:17:01::"
        != label_map.label_of("bank%1:17:01::")
    )


def test_a_key_map_may_have_spaces_in_its_labels(read, write):
    keymap = write("own", "label,note,key\n1 a,money,bank%1:14:00::")
    label_map = read("<head>bank</head>", labels=["1 a"], keymaps=[keymap]).label_map
    assert label_map.labels == {"bank%1:14:00::": "1 a"}


def test_vector_files_round_trip(read, write, lexicon):
    labels = "bank%1:14:00::", "P"
    (instance,) = read("A work-day. A <head>Bank</head>!", labels=labels).instances(9)
    line = vector_line(Example(instance, labels), lexicon.wordnet)
    assert line == r"bank\1#2,P 3 a 2 bank 1 workday 1"
    dataset = read_dataset([write("bank.vec", f"\ufeff{line}\r\n\r\n")], lexicon)
    assert dataset.targets[0].gold == labels
    assert context_bag(next(dataset.instances())) == context_bag(instance)
    with pytest.raises(FileFormatError, match="line 2: it has 1 words, but says 3"):
        read_dataset([write("cut.vec", f"{line}\n{line[:-17]}")], lexicon)
