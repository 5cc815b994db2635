"""Text with no gold key: finding its words, tagging it by a job, and `disambiguate`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CONLLU, TINY_KEY, TINY_XML

from wsdbatch.datasets.documents import DocumentReader
from wsdbatch.datasets.locating import find_data_files, is_running_text
from wsdbatch.errors import FileFormatError
from wsdbatch.text.occurrences import content_words
from wsdbatch.text.passages import PASSAGE, analyse, cut_text

STORY = "The zörp's tracked\nvehicles broke down.\n\nShe has put her savings in the bank.\n"


def found(paths, lexicon):
    passages = list(DocumentReader(lexicon, "utf-8").passages(find_data_files(paths)[0]))
    return [
        (
            passage.document,
            passage.start + start,
            passage.start + stop,
            passage.text[start:stop],
            *one.word,
        )
        for passage, analysed in zip(passages, analyse(passages, lexicon, False), strict=True)
        for one in analysed.instances(0)
        for start, stop in [one.characters]
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The dogs were barking", "dog.n bark.v"),
        ("She has a dog, and has not fed it", "have.v dog.n feed.v"),
        ("He didn\N{RIGHT SINGLE QUOTATION MARK}t turn off the lights", "turn_off.v light.n"),
        ("Of course they live in New York", "of_course.r live.v new_york.n"),
        ("The book is on the table", "book.n be.v table.n"),
        ("THE DOGS BARKED", "dog.n bark.v"),
        ("It ain't a _bank_", "bank.n"),
        ("They hoped to found a re\u0301sume\u0301", "hope.v found.v resume.n"),
        ("A dog-loving ca\u00adfe in the U.S. won", "dog.n loving.a cafe.n u.s..n win.v"),
        ("They fed the dog.It barked", "feed.v dog.n bark.v"),
        ("zorp 12 , of the", ""),
        ("We flew to St. Louis.", "fly.v st._louis.n"),
        ("He ground the coffee and found a cup.", "grind.v coffee.n find.v cup.n"),
        ("She turned the radio off and gave it up.", "turn_off.v radio.n give_up.v"),
        ("She put them on her nose.", "put.v nose.n"),
        ("She searched the data-base with inter-\nest.", "search.v database.n interest.n"),
        ("Look at https://example.org/bank/river-page, or bank@river.com.", "look.v"),
        ("Renee May phoned Mr. Brown in May.", "phone.v may.n"),
        ("Oscar Hill met Tom Baker at the Trade Commission.", "meet.v trade.n commission.n"),
        ("They met Bill Gates.", "meet.v bill_gates.n"),
        ("Open a can. The lawyer read her will.", "open.v can.n lawyer.n read.v will.n"),
        ("She climbed Mt. Everest, says bbc.co.uk/news/bank", "climb.v mt._everest.n say.v"),
        ("Bill Carpenter re-signed Rose Baker.", "sign.v"),
        ("She wins", "win.v"),
        ("A lamp shines in the window.", "lamp.n shine.v window.n"),
    ],
)
def test_content_words_and_expressions(lexicon, text, words):
    assert [".".join(one.word) for _, one in content_words(text, lexicon, 0)] == words.split()


@pytest.mark.parametrize("saved", [STORY, "\ufeff" + STORY.replace("\n", "\r\n")])
def test_offsets_in_plain_text(lexicon, write, saved):
    assert found([write("my story.txt", saved)], lexicon)[:3] == [
        ("my story.txt", 11, 27, "tracked\nvehicles", "tracked_vehicle", "n"),
        ("my story.txt", 28, 38, "broke down", "break_down", "v"),
        ("my story.txt", 49, 52, "put", "put", "v"),
    ]


pieces = st.sampled_from(
    ["dogs", "New", "York", "é", "😀", " ", "\n", "\r\n", ".", "'s", "-", "ran"]
)


@given(st.lists(st.lists(pieces, max_size=12).map(" ".join), max_size=3))
def test_offsets_lead_back_to_the_text(lexicon, tmp_path_factory, texts):
    texts = [*texts, "a dog"]
    path = tmp_path_factory.mktemp("own") / "texts"
    path.write_text("".join(json.dumps({"ID": n, "Text": t}) + "\n" for n, t in enumerate(texts)))
    for document, start, stop, word, lemma, _ in found([path], lexicon):
        assert texts[int(document)][start:stop] == word
        assert lemma[0] == word[0].lower()


def test_conllu_keeps_its_own_tags_and_documents(lexicon, write):
    bare = CONLLU.partition("\n")[2].replace("cat\tNOUN", "cat\tVERB")
    path = write("parsed", f"# newdoc id = first\n{CONLLU}\n{CONLLU}\n# newdoc id = second\n{bare}")
    words = found([path], lexicon)
    assert words[3] == ("first", 22, 26, "cats", "cat", "n")
    assert words[6] == ("second", 4, 8, "cats", "cat", "v")


def test_a_token_that_is_spelled_otherwise_moves_no_other(lexicon, write):
    text = "Mary\N{RIGHT SINGLE QUOTATION MARK}s dog saw Ann's cat"
    forms = "Mary", "'s", "dog", "saw", "Ann", "'s", "cat"
    tags = [(form, "NOUN" if form in ("dog", "cat") else "X") for form in forms]
    rows = (f"{n}\t{form}\t_\t{tag}" + "\t_" * 6 for n, (form, tag) in enumerate(tags, 1))
    path = write("parsed", "\n".join([f"# text = {text}", *rows]))
    assert [row[1:4] for row in found([path], lexicon)] == [(7, 10, "dog"), (21, 24, "cat")]


@pytest.mark.parametrize("text", ["A dog.\n\ufeffThe cat ran", "\ufeffA dog \ufeffand\ufeff a cat"])
def test_a_byte_order_mark_inside_a_file_is_one_character(lexicon, write, text):
    path = write("joined.txt", text)
    words = [path.read_text("utf-8-sig")[row[1] : row[2]] for row in found([path], lexicon)]
    assert words[:2] == ["dog", "cat"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.jsonl",
            '{"id": "x", "text": "a dog"}\n{"text": null}\n\ufeff{"ID": 7, "text": "a cat"}',
        ),
        ("a.json", '[\n {"id": "x", "text": "a dog"},\n null, "",\n {"id": 7, "text": "a cat"}\n]'),
        ("stdin", '[{"id": "x", "text": "a dog"}, {"id": 7, "text": "a cat"}]'),
        ("a.csv", 'A title\nText;year;id\n"a dog";1;x\n;2;y\n"# cat";3;7\n'),
        ("stdin", "id\ttext\nx\ta dog\n7\ta cat\n"),
    ],
)
def test_records_are_documents(lexicon, write, name, content):
    assert found([write(name, content)], lexicon) == [
        ("x", 2, 5, "dog", "dog", "n"),
        ("7", 2, 5, "cat", "cat", "n"),
    ]


@given(
    st.lists(st.sampled_from(["word " * 900, "An end. The", "\n", "\n\n", "x" * 9000]), max_size=20)
)
def test_passages_are_the_whole_text_however_it_comes(pieces):
    passages = list(cut_text(pieces))
    assert passages == list(cut_text(["".join(pieces)]))
    assert "".join(passages) == "".join(pieces)
    assert all(len(passage) <= 2 * PASSAGE for passage in passages)


def test_what_is_not_read_is_counted(wsd, write):
    write("texts/b.pdf", "")
    write("texts/c.txt", " \n")
    records = '{"text": "a dog", "label": 1}\n{"text": "a cat", "label": 2}\n{"text": null}'
    notices = wsd("dataset", "import", "counted", write("texts/a.jsonl", records).parent).err
    assert "the field 'label' of JSON records (2 times)" in notices
    assert "an empty document (2 times)" in notices
    assert "1 other file in the folder: 'b.pdf'" in notices


def test_quotes_between_tabs_are_text(lexicon, write):
    rows = 'name\ttext\nAnn\t"Dogs," he said\nAnn\t"Cats\nBob\tmice 5"\n'
    assert [row[:4] for row in found([write("a.tsv", rows)], lexicon) if row[5] == "n"] == [
        ("a.tsv:1", 1, 5, "Dogs"),
        ("a.tsv:2", 1, 5, "Cats"),
        ("a.tsv:3", 0, 4, "mice"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Each letter, word, text, or book has a meaning."),
        ("a.csv", "text,target\nA dog,1"),
    ],
)
def test_running_text_is_not_taken_for_labelled_sentences(write, name, content):
    assert is_running_text([write(name, content)], "utf-8")


def test_notes_may_start_with_a_tag(lexicon, write):
    assert found([write("chat.txt", "<zorp> the dog")], lexicon)[0][3] == "dog"


def test_a_folder_names_documents_by_their_paths(lexicon, write):
    write("texts/a/notes.txt", "a dog")
    folder = write("texts/b/notes.txt", "a cat").parents[1]
    assert [row[0] for row in found([folder], lexicon)] == ["a/notes.txt", "b/notes.txt"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", TINY_KEY, "neither a data set nor running text"),
        ("a.txt", "car,auto,tram\ndog,hound\n", "neither a data set nor running text"),
        ("a.txt", "car, auto, tram\n" * 9, "neither a data set nor running text"),
        ("a.txt", b"\x89PNG\0\0", "not utf-8"),
        ("a.csv", "id,tweet\n1,a dog barked at me", "no header names the columns text"),
        ("a.json", '["a dog",\n"a cat"', "line 2: not a whole JSON array"),
        ("a.json", '["a dog", 3]', "in item 2"),
        ("a", '{"text": "a dog"}\n{"text": "a c', "line 2: JSON Lines"),
        ("a", '{"body": "a dog"}', 'line 1: .*"text"'),
        ("a", '{"text": "a \\u0000 dog"}', "line 1: .*NUL"),
        ("a", '{"id": 1, "text": "a dog"}\n' * 2, "line 2: .*already used"),
    ],
)
def test_what_is_no_text_is_refused(lexicon, write, name, content, message):
    with pytest.raises(FileFormatError, match=message):
        found([write(name, content)], lexicon)


def test_text_is_not_mixed_up_with_a_data_set(wsd, write):
    story, key = write("a.txt", STORY), write("key", TINY_KEY)
    for arguments, problem in (
        ([story, "--key", key], "keys and maps are for"),
        ([story, write("t.xml", TINY_XML)], "running text, unlike"),
        ([write("empty.txt", "")], "no text"),
    ):
        assert problem in wsd("dataset", "import", "mixed", *arguments, status=1).err


def test_a_job_tags_it_and_has_no_scores(wsd, write):
    wsd("dataset", "import", "story", write("story.txt", STORY))
    run = wsd.run("story", "first-sense")
    first, *others = wsd.rows("results", run["job_id"], "--by", "instance")
    assert (run["total"], run["attempted"]) == (len(others) + 1,) * 2
    assert STORY[first["char_start"] : first["char_end"]] == first["word"] == "tracked\nvehicles"
    assert (first["document"], first["answer"]) == ("story.txt", "tracked_vehicle%1:06:00::")
    assert first["gloss"] == "a self-propelled vehicle that moves on tracks"
    assert (first["gold"], first["correct"], first["gold_is_first"]) == (None,) * 3
    for by in "run", "pos", "word", "grain", "polysemy", "source", "first":
        for row in wsd.rows("results", run["job_id"], "--by", by):
            assert [row[name] for name in ("correct", "precision", "recall", "f1")] == [None] * 4
    assert wsd.rows("results", run["job_id"], "--average", "macro")[0]["f1"] is None
    assert "answered" in wsd("explain", run["run_id"], others[-1]["instance"]).out
    assert len(wsd("answers", "export", run["run_id"]).out.splitlines()) == run["total"]
    for call in (
        ["dataset", "export", "story"],
        ["answers", "import", "story", write("key", TINY_KEY), "--name", "other"],
        ["submit", "story", "most-frequent", "folds=2"],
    ):
        assert "no gold senses" in wsd(*call, status=2).err


def test_disambiguate_needs_no_services(offline, lexicon):
    text = "Banks lend money, but the tracked vehicles rolled down the bank of the river"

    def rows(*options):
        return offline.rows("disambiguate", text, *options)

    assert [row["word"] for row in rows("--pos", "v")] == ["lend", "rolled down"]
    (row,) = rows("--word", "Tracked  vehicles")
    assert list(row) == ["word", "lemma", "pos", "sense", "gloss", "score"]
    assert (row["word"], row["sense"]) == ("tracked vehicles", "tracked_vehicle%1:06:00::")
    assert [row["lemma"] for row in rows("--word", "vehicle")] == ["vehicle"]
    assert rows("--word", "bank", "--pos", "v")[0]["sense"].startswith("bank%2")
    assert rows("--word", "banks", "--method", "vote", "k=9")[0]["score"] > 0
    assert "not in the text" in offline("disambiguate", text, "--word", "dog", status=2).err
    assert "needs training" in offline("disambiguate", text, "--method", "lvq", status=2).err


def test_disambiguate_with_a_source_of_ones_own(wsd, write):
    wsd("thesaurus", "import", "slopes", write("slopes", "bank,slope,hillside"))
    (row,) = wsd.rows("disambiguate", "a bank", "--method", "vote", "source=slopes")
    assert row["sense"].startswith("bank%1:17")
