"""Text in other languages, and telling it from an inventory's own."""

import pytest

from wsdbatch.catalogue.inventories import built_in_lexicon
from wsdbatch.datasets.documents import DocumentReader
from wsdbatch.text.identification import is_foreign
from wsdbatch.text.occurrences import content_words
from wsdbatch.text.passages import analyse

SPANISH = "Los niños se sentaron en un banco del parque para comer unas naranjas."
ENGLISH = "The children sat on a bench in the park and ate their oranges in the sun."


@pytest.fixture(scope="module")
def spanish(lexicon, mirror):
    return built_in_lexicon("mcr-es")


def words(text, lexicon):
    return [(written, *instance.word) for written, instance in content_words(text, lexicon, 0)]


def test_spanish_keeps_its_accents_and_finds_its_expressions(spanish):
    assert words("Sin embargo, ¿subio\u0301 los tipos de interés en un año?", spanish) == [
        ("Sin embargo", "sin_embargo", "r"),
        ("subio\u0301", "subir", "v"),
        ("tipos de interés", "tipo_de_interés", "n"),
        ("año", "año", "n"),
    ]


def test_an_elided_article_is_a_word_of_its_own(lexicon):
    found = words(
        "L\N{RIGHT SINGLE QUOTATION MARK}avocat dort aujourd'hui", built_in_lexicon("omw-fr")
    )
    assert [lemma for _, lemma, _ in found] == ["avocat", "dormir", "aujourd'hui"]
    assert found[0][0] == "avocat"


def test_a_like_word_is_no_form_of_another(spanish):
    pairs = ("banda", "banco"), ("caso", "casa"), ("cura", "curar"), ("vapeos", "vapeo")
    assert [spanish.language.is_form_of(*pair) for pair in pairs] == [False, False, True, True]


def test_vowel_signs_are_part_of_their_words(spanish):
    assert spanish.language.forms_in("मेरी किताब") == ["मेरी", "किताब"]


def test_the_bench_is_found_with_no_service(offline, spanish):
    text = "Me senté en un banco del parque"
    for option in ["--inventory", "mcr-es"], ["--language", "ES"]:
        senses = {row["word"]: row["sense"] for row in offline.rows("disambiguate", text, *option)}
        assert senses["banco"] == "02828884-n"
    assert "--inventory" in offline("disambiguate", "Me senté en un banco", status=2).err
    assert offline.rows("disambiguate", "Me senté en un banco", "--language", "en")
    wrong_pair = "--language", "es", "--inventory", "wn30"
    assert "wn30 is in en" in offline("disambiguate", text, *wrong_pair, status=2).err
    for method, cause in ("first-sense", "sense order"), ("vote", "lin is in en"):
        options = "--language", "es", "--method", method
        assert cause in offline("disambiguate", text, *options, status=2).err


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        "No problemo",
        "",
        "Giuseppe Verdi composed Il Trovatore and La Forza del Destino",
        f'She said "{SPANISH}" and left.',
        f"{ENGLISH} {SPANISH} {ENGLISH}",
        "Ligase catalyses phosphodiester bonds in oligonucleotides and plasmids",
    ],
)
def test_english_is_not_refused(lexicon, text):
    assert not is_foreign(text, lexicon)


@pytest.mark.parametrize(
    "text",
    [SPANISH, f"«{SPANISH}»", SPANISH.upper(), "Ich sitze auf der Bank", "我坐在公园的长椅上看书"],
)
def test_other_languages_are(lexicon, text):
    assert is_foreign(text, lexicon)


def test_english_is_foreign_to_spanish(spanish):
    assert (is_foreign(ENGLISH, spanish), is_foreign(SPANISH, spanish)) == (True, False)


def test_a_corpus_may_have_a_few_foreign_documents(wsd, write):
    paths = [write(f"{at}.txt", text) for at, text in enumerate([ENGLISH, SPANISH, ENGLISH])]

    def documents(*options):
        rows = wsd.rows("tag", *paths, "--method", "first-sense", *options)
        return {row["document"] for row in rows}

    assert (
        "1 passage in another language" in wsd("dataset", "import", "mixed-languages", *paths).err
    )
    assert documents() == {"0.txt", "2.txt"}
    assert documents("--language", "en") == {"0.txt", "1.txt", "2.txt"}
    assert "1.txt does not seem to be in the language of wn30" in wsd("tag", paths[1], status=2).err


def test_conllu_gives_its_own_lemmas(spanish, write):
    rows = ["1 El el DET", "2 cura cura NOUN", "3 vino venir VERB"]
    path = write("a.conllu", "".join("\t".join([*row.split(), *"______"]) + "\n" for row in rows))
    (analysed,) = analyse(list(DocumentReader(spanish, "utf-8").passages([path])), spanish, True)
    assert [one.word for one in analysed.instances(0)] == [("cura", "n"), ("venir", "v")]
