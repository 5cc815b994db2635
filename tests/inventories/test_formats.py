"""Reading wordnets and dictionaries, and converting among the names of senses."""

import gzip
import lzma
import tarfile

import pytest

from wsdbatch.catalogue.inventories import built_in_lexicon, keep_lexicon
from wsdbatch.errors import FileFormatError, UsageError
from wsdbatch.inventories.base import Feature
from wsdbatch.inventories.conversion import counterpart, find_synset, translations
from wsdbatch.inventories.offsets import parse_offset
from wsdbatch.inventories.reading import read_inventory
from wsdbatch.inventories.words import Word
from wsdbatch.similarity.measures import load_measure

BANCO, BANK = Word("banco", "n"), Word("bank", "n")
BENCH, LENDER = "02828884-n", "08420278-n"
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Test" language="{}" email="a@example.org" license="none" version="1">
{}
</Lexicon>
</LexicalResource>
"""
ENGLISH_LMF = LMF.format(
    "en",
    """
<LexicalEntry id="e0"><Lemma writtenForm="Bank" partOfSpeech="n"/>
  <Sense id="t-bank__1.15.09.." synset="t-00000003-n"/></LexicalEntry>
<LexicalEntry id="e1"><Lemma writtenForm="bank" partOfSpeech="n"/>
  <Sense id="t-bank__1.14.00.." synset="t-00000001-n"/>
  <Sense id="t-bank__1.14.09.." synset="t-00000002-n"/></LexicalEntry>
<Synset id="t-00000001-n" ili="i81364" partOfSpeech="n">
  <Definition>a "firm" that lends</Definition><Example>the bank is shut</Example></Synset>
<Synset id="t-00000002-n" ili="in" partOfSpeech="n"><Definition>an online lender</Definition>
  <SynsetRelation relType="hypernym" target="t-00000001-n"/></Synset>
<Synset id="t-00000003-n" ili="" partOfSpeech="n"><Definition>a station</Definition></Synset>""",
)
SPANISH_LMF = LMF.format(
    "es",
    """
<LexicalEntry id="e1"><Lemma writtenForm="banco" partOfSpeech="n"/>
  <Sense id="s1" synset="a"/><Sense id="s2" synset="b"/></LexicalEntry>
<Synset id="a" ili="i81364" partOfSpeech="n"/>
<Synset id="b" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="a"/></Synset>""",
)
DICTIONARY = """headword,sense,definition,pos,example
vape,1 a,"a device that heats a liquid, to be inhaled",n.,She charged her vape.
vape,2,to inhale from such a device,verb,
bank,2,the edge of a river,,
"""


@pytest.fixture
def read(lexicon):
    def read_files(*paths, language=None, keymaps=()):
        contents = read_inventory(paths, lexicon.inventory, language, keymaps)
        return keep_lexicon("mine", contents, lexicon)

    return read_files


@pytest.mark.parametrize(
    "content",
    [
        f"{LENDER} banca banco\n{BENCH} banco\n",
        f"\ufeffSpanish senses\r\n\r\n{BENCH}\tbanco\r\n{LENDER}  Banco banca\r\n",
        f"# MCR\tspa\turl\tCC\n{LENDER}\tlemma\tbanco\n{BENCH}\tspa:lemma\tbanco\n"
        f"{BENCH}\tspa:def\t0\tun asiento\n",
        f"banco#NOUN\t{LENDER}\twn:02828884n\n",
    ],
)
def test_lemma_lists_borrow_wordnets_synsets_but_no_order(read, write, content):
    inventory = read(write("list", content), language="es").inventory
    assert inventory.keys(BANCO) == [BENCH, LENDER]
    assert inventory.gloss_of(BENCH, BANCO) == "a long seat for more than one person"
    assert inventory.features.isdisjoint([Feature.SENSE_ORDER, Feature.FREQUENCIES])


def test_candidates_keep_their_own_ids(read, write):
    keymap = write("map", f"id,offset\nbn:1n,wn:08420278n\n{BENCH},bn:2n\n")
    candidates = write("candidates", "banco#NOUN\tbn:1n\tbn:2n\n")
    inventory = read(candidates, language="es", keymaps=[keymap]).inventory
    assert inventory.keys(BANCO) == ["bn:2n", "bn:1n"]
    assert inventory.synset_name(inventory.sense("bn:2n").synset) == BENCH
    with pytest.raises(FileFormatError, match=r"line 1.*--keymap"):
        read(candidates, language="es")


def test_a_list_needs_a_language_and_wordnet_30s_offsets(read, write):
    with pytest.raises(UsageError, match="--language"):
        read(write("list", f"{BENCH} banco\n"))
    assert read(write("list", f"{BENCH}\tfra:lemma\tbanc\n")).inventory.language == "fr"
    with pytest.raises(UsageError, match="in fr, not in it"):
        read(write("list", f"{BENCH}\tfra:lemma\tbanc\n"), language="it")
    with pytest.raises(FileFormatError, match="line 2: '08437235-n' is no synset"):
        read(write("list", f"{BENCH} banco\n08437235-n banco\n"), language="es")
    with pytest.raises(FileFormatError, match="line 2: expected an offset"):
        read(write("list", f"{BENCH} banco\nbanco\n"), language="es")


def test_lmf_is_the_same_however_it_is_packed(read, write):
    plain = write("t/t.xml", ENGLISH_LMF)
    write("t/LICENSE", "free")
    with tarfile.open(archive := plain.parent.with_name("t.tar.xz"), "w:xz") as tar:
        tar.add(plain.parent, "t")
    packed = {"t.xml.gz": gzip.compress, "t.xml.xz": lzma.compress}
    copies = [write(name, pack(plain.read_bytes())) for name, pack in packed.items()]
    assert len({read(path).checksum for path in [plain, plain.parent, archive, *copies]}) == 1


def test_an_english_wordnet_has_its_own_synsets_and_links(read, write, lexicon):
    inventory = read(write("t.xml", ENGLISH_LMF)).inventory
    lender, online, station = inventory.senses(BANK)
    assert (lender.key, station.key) == ("bank%1:14:00::", "bank%1:15:09::")
    assert inventory.synset(lender.synset).definition == "a 'firm' that lends"
    assert inventory.synset(lender.synset).examples == ["the bank is shut"]
    assert inventory.ancestors(online.synset) == [lender.synset]
    assert counterpart(lender, inventory, lexicon.inventory).key == lender.key
    assert counterpart(online, inventory, lexicon.inventory) is None
    assert Feature.FREQUENCIES not in inventory.features


def test_a_wordnet_with_no_definitions_borrows_and_loses_no_sense(read, write):
    inventory = read(write("t.xml", SPANISH_LMF)).inventory
    assert inventory.keys(BANCO) == [LENDER, "b"]
    assert inventory.ancestors(inventory.sense("b").synset)[0] == parse_offset(LENDER)
    assert "financial" in inventory.gloss_of(LENDER, BANCO)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (ENGLISH_LMF.replace("</Synset>", "", 1), r"line \d+.*WN-LMF|WN-LMF.*line \d+"),
        (ENGLISH_LMF.replace('synset="t-00000003-n"', 'synset="gone"'), "'gone', which it lacks"),
        ("<corpus/>", "no wordnet"),
    ],
)
def test_bad_lmf_is_named(read, write, content, problem):
    with pytest.raises(FileFormatError, match=problem):
        read(write("t.xml", content))


def test_a_wndb_folder_is_checked_and_linked_by_its_keys(read, write):
    for name in "verb", "adj", "adv":
        write(f"wn/dict/data.{name}", "  1 licence\r\n")
    noun = write("wn/dict/data.noun", "00000007 14 n 01 bank 0 000 | a café for money\r\n")
    index = write("wn/dict/index.sense", "bank%1:14:00:: 00000007 1 3\r\n")
    inventory = read(noun.parents[1]).inventory
    (sense,) = inventory.senses(BANK)
    assert (sense.frequency, inventory.link(sense.synset)) == (3, parse_offset(LENDER))
    assert inventory.gloss_of(sense.key, BANK) == "a café for money"
    index.write_text("bank%1:14:00:: 00000008 1 3\n")
    with pytest.raises(FileFormatError, match=r"index\.sense, line 1: there is no synset"):
        read(noun.parent)


@pytest.mark.parametrize(
    "saved",
    [
        DICTIONARY,
        "\ufeffMy dictionary\r\n\r\n" + DICTIONARY.replace("\n", "\r\n,,,,\r\n"),
        DICTIONARY.replace(",", ";").replace("liquid;", "liquid,").replace('"', ""),
        DICTIONARY.replace("headword,sense,definition,pos", "Head word,Sense,Gloss,Part of speech"),
    ],
)
def test_a_dictionarys_labels_belong_to_their_words(read, write, saved):
    inventory = read(write("d.csv", saved)).inventory
    assert inventory.keys(Word("vape", "n")) == ["1 a"]
    assert inventory.keys(Word("bank", "v")) == inventory.keys(Word("vape", "v")) == ["2"]
    assert inventory.gloss_of("2", BANK) == "the edge of a river"
    assert inventory.gloss_of("1 a", Word("vape", "n")) == (
        'a device that heats a liquid, to be inhaled; "She charged her vape."'
    )
    assert inventory.sense("2") is inventory.sense_for(BANK, "1 a") is None
    assert inventory.features == {Feature.GLOSSES}


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("bank,2,a firm,,", "defined otherwise in .*line 4"),
        ("bank,3,,,", "has no definition"),
        (",3,a firm,,", "no headword"),
        ("bank,3,a firm,pronoun,", "part of speech"),
        ("bank,3,a firm, with a comma,n,an example", "more cells than the header"),
    ],
)
def test_a_bad_row_of_a_dictionary_is_named(read, write, row, problem):
    with pytest.raises(FileFormatError, match=f"d.csv, line 5: .*{problem}"):
        read(write("d.csv", DICTIONARY + row))


@pytest.mark.parametrize(
    "name",
    ["bank%1:14:00::", LENDER, "wn:08420278n", "n08420278", "bank.n.02", "bank#n#2", "i81364"],
)
def test_every_name_finds_the_meaning_in_every_linked_inventory(read, write, lexicon, name):
    wordnet = lexicon.inventory
    assert find_synset(name, wordnet, wordnet) == parse_offset(LENDER)
    spanish = read(write("list", f"{LENDER} banca banco\n{BENCH} banco"), language="es").inventory
    assert find_synset(name, spanish, wordnet) == parse_offset(LENDER)
    words = [sense.word.lemma for sense in translations(parse_offset(LENDER), wordnet, spanish)]
    assert words == ["banca", "banco"]


@pytest.mark.parametrize("name", ["08420279-n", "99999999-v", "bank.n.99", "i0", "i117660", "i"])
def test_a_name_of_nothing_finds_nothing(lexicon, name):
    assert find_synset(name, lexicon.inventory, lexicon.inventory) is None


def test_interlingual_ids_are_the_published_ones(lexicon, mirror):
    rows = [line.split() for line in (mirror / "wordnets/ili-map-pwn30.tab").open()]
    computed = [lexicon.inventory.interlingual_id(parse_offset(offset)) for _, offset in rows]
    assert computed == [ili for ili, _ in rows]


@pytest.mark.parametrize(("name", "offset"), [("wn31", "08437235-n"), ("omw-it", LENDER)])
def test_built_in_wordnets_link_to_wordnet_30(lexicon, name, offset):
    other = built_in_lexicon(name).inventory
    senses = translations(parse_offset(LENDER), lexicon.inventory, other)
    assert {other.synset_name(sense.synset) for sense in senses} == {offset}


def test_a_borrowing_wordnet_has_wordnets_measures(read, write, lexicon):
    spanish = read(write("list", f"{LENDER} banco\n"), language="es")
    assert load_measure(spanish, "jcn") is load_measure(lexicon, "jcn")
    with pytest.raises(UsageError, match="relations between senses"):
        load_measure(read(write("d.csv", DICTIONARY)), "jcn")
