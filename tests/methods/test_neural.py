"""`gloss` and `encoder`, on the smallest suitable model."""

import json
import shutil

import numpy as np
import pytest
from support import TINY_KEY, TINY_XML, eventually, fetched, instance_of, unavailable

from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.downloads.encoders import encoder_files
from wsdbatch.encoders import extra
from wsdbatch.encoders.spans import Span, in_sentence, whole
from wsdbatch.errors import UsageError
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Training
from wsdbatch.methods.neural.encoder import Encoder
from wsdbatch.methods.neural.fitting import Case, likeliest_weights
from wsdbatch.methods.neural.gloss import Gloss
from wsdbatch.text.instances import Example, Instance, Token

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SMALL = {"model": MODEL, "source": "none"}
BANK, LENDER, SLOPE = Word("bank", "n"), "bank%1:14:00::", "bank%1:17:01::"


@pytest.fixture(scope="module")
def folder():
    if problem := extra.missing():
        unavailable(problem)
    return fetched(lambda: encoder_files(MODEL), MODEL)[0].parent


@pytest.fixture(scope="module")
def network(folder, lexicon):
    return OfflineResources(lexicon).encoder(MODEL, "float32")


def cosine(one, other):
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


def marked(text):
    start = text.index("bank")
    return Span(text, start, start + 4)


def test_treebank_tokens_become_text():
    forms = "``", "I", "do", "n't", "like", "New_York", ",", "''"
    tokens = tuple(Token(form, "", "") for form in forms)
    text, start, stop = in_sentence(tokens, 5)
    assert (text, text[start:stop]) == ('" I don\'t like New York, "', "New York")


def test_a_vector_is_the_mean_of_the_last_four_layers(network, folder):
    import transformers

    inputs = transformers.AutoTokenizer.from_pretrained(folder)("a river bank", return_tensors="pt")
    layers = transformers.AutoModel.from_pretrained(folder)(**inputs, output_hidden_states=True)
    states = np.mean([layer[0].detach().numpy() for layer in layers.hidden_states[-4:]], axis=0)
    found = network([marked("a river bank"), whole("a river bank"), whole("another text")])
    assert found[:2] == pytest.approx(np.array([states[3], states.mean(axis=0)]), abs=5e-3)


@pytest.mark.parametrize("before", [0, 83, 250, 3000])
@pytest.mark.parametrize("after", [0, 3000])
def test_a_target_in_a_long_text_is_read_in_its_context(network, before, after):
    texts = "we fished from the muddy bank of the river", "we got a loan from the bank on interest"
    short = network(list(map(marked, texts)))
    long = network([marked("so " * before + text + " so" * after) for text in texts])
    assert cosine(long[0] - long[1], short[0] - short[1]) > 0.5
    assert min(map(cosine, long, short)) > 0.5


def test_other_occurrences_count_only_within_reach():
    bank, verb = Token("bank", *BANK), Token("banks", "bank", "v")
    far, near = (Token("far", "far", "r"), bank), (verb, bank)
    instance = Instance("", BANK, (bank,), 0, before=(far, near))
    assert [span.text for span in Gloss(sentences=1).spans(instance)] == ["bank.", "banks bank"]


@pytest.mark.parametrize("prior", ["wordnet", "none"])
def test_gloss_follows_the_context(folder, lexicon, prior):
    method = Gloss.of(**SMALL, prior=prior, dtype="float32")
    texts = "she deposited the cheque at her bank", "we pulled a boat up the grassy bank of a river"
    found = method.score(BANK, [instance_of(t, *BANK) for t in texts], OfflineResources(lexicon))
    assert [max(one.scores, key=one.scores.get) for one in found] == [LENDER, SLOPE]
    assert sum(found[0].scores.values()) == pytest.approx(1)
    assert ("sense frequencies" in method.uses) == (prior == "wordnet")
    assert "tagged text" in method.uses  # its weights were fitted on SemCor


def test_examples_teach_any_label_and_glosses_cover_the_rest(folder, lexicon):
    method, resources = Encoder.of(**SMALL, dtype="float32"), OfflineResources(lexicon)
    loans = [f"the bank gave {whom} a loan" for whom in ("me", "us", "them", "her")]
    rivers = [f"we sat on the bank of the {what}" for what in ("river", "lake", "canal")]

    def answer(text, candidates, **texts):
        examples = [Example(instance_of(t, *BANK), (k,)) for k, own in texts.items() for t in own]
        model = method.fit(Training(BANK, candidates, {"train": examples}), resources)
        (evidence,) = method.predict(model, [instance_of(text, *BANK)], resources)
        return max(evidence.scores, key=evidence.scores.get)

    keys, shore = (
        resources.lexicon.inventory.keys(BANK),
        "we pulled a boat up the grassy bank of a river",
    )
    assert answer(shore, keys, **{LENDER: loans}) == answer(shore, keys) == SLOPE
    assert answer(shore, ["money", "water"], money=loans, water=rivers) == "water"
    assert answer(shore, ["money", "water"], money=rivers, water=loans) == "money"
    assert answer(shore, [SLOPE, "U"], **{"U": rivers, SLOPE: loans}) == "U"


def test_jobs_store_vectors_and_reuse_them(own_wsd, folder, write, tmp_path, monkeypatch):
    wsd, own = own_wsd, shutil.copytree(folder, tmp_path / "My Model")
    monkeypatch.chdir(tmp_path)
    key, small = write("k", TINY_KEY), ["model=My Model", "source=none"]
    wsd("up", "--workers", "1")
    wsd("dataset", "import", "tiny", write("t.xml", TINY_XML), "--key", key)
    other = TINY_XML.replace(">She<", ">He<").replace(">Dogs<", ">Dog<")
    wsd("dataset", "import", "other", write("o.xml", other), "--key", key)
    wsd("dataset", "import", "story", write("story.txt", "The bank raised its interest rates."))

    first = wsd.run("tiny", "gloss", *small)
    assert (first["attempted"], first["correct"]) == (4, 4)
    assert first["params"]["dtype"] in extra.NUMBER_FORMATS
    second_stage = f"select name from stages where (job_id, number) = ({first['job_id']}, 1)"
    assert wsd.value(second_stage) == "encode sentences"
    stored = wsd.value("select count(*) from encodings")
    again = wsd.run("tiny", "gloss", *small, "--fresh", "--chunk-size", "1")
    assert wsd.answers(again) == wsd.answers(first)
    assert wsd.value("select count(*) from encodings") == stored
    assert "gloss" in wsd.rows("explain", first["run_id"], "t0")[0]["evidence"]

    trained = wsd.run("tiny", "encoder", "train=other", *small)
    assert trained["correct"] == 4
    assert wsd.value("select count(*) from encodings") == stored + 5
    assert wsd.rows("explain", trained["run_id"], "t0")[0]["evidence"]["examples"] > 0
    assert wsd.answers(wsd.run("story", "gloss", *small))[0]["answer"] == LENDER

    # A folder whose files change is another model.
    config = own / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 3}))
    wsd("up", "--workers", "0")
    assert wsd.rows("submit", "tiny", "gloss", *small)[0]["signature"] != first["signature"]
    assert wsd.value("select count(*) from encodings") == 0
    config.write_text("{}")
    assert "not a text encoder" in wsd("submit", "tiny", "gloss", *small, status=1).err
    assert "no model.safetensors" in wsd("submit", "tiny", "gloss", "model=.", status=2).err
    assert [row["name"] for row in wsd.rows("model", "list")] == [str(own).lower()]


def test_a_lexical_sample_resumes_its_encoding(own_wsd, folder, write):
    places = {"money": "got a loan from the", "water": "swam to the muddy"}
    contexts = (
        f'<instance id="{label}{n}"><answer senseid="{label}"/>'
        f"<context>On day {n} they {words} <head>bank</head>.</context></instance>"
        for label, words in places.items()
        for n in range(700)
    )
    sample = write("s.xml", f'<corpus><lexelt item="bank.n">{"".join(contexts)}</lexelt></corpus>')
    wsd = own_wsd
    wsd("up", "--workers", "1")
    wsd("dataset", "import", "sample", sample)
    wsd("submit", "sample", "encoder", "folds=2", f"model={MODEL}", "source=none")
    eventually(lambda: wsd.value("select count(*) from chunks where state = 'done' and stage > 0"))
    wsd.private.workers.stop()
    assert 0 < wsd.value("select count(*) from encodings") < 1400
    (run,) = wsd.rows("resume", "--wait")
    assert (run["total"], run["f1"]) == (1400, 1)


def test_the_likeliest_weights_are_those_that_made_the_choices():
    random, true_weights = np.random.default_rng(0), np.array([2.0, -1.0, 0.0])
    all_terms = random.normal(size=(1500, 4, 3))
    chosen = (all_terms @ true_weights + random.gumbel(size=(1500, 4))).argmax(axis=1)
    cases = list(map(Case, all_terms, np.arange(4) == chosen[:, None]))
    assert likeliest_weights(cases, np.zeros(3)) == pytest.approx(true_weights, abs=0.15)


@pytest.mark.parametrize("method", ["gloss", "encoder"])
def test_weights_can_be_fitted_again_and_used(folder, lexicon, offline, method):
    small = [f"model={MODEL}", "source=none", "dtype=float32", "sentences=0"]
    out, err = offline(
        "model", "fit", method, *small, "--on", "semcor-sample", "--words", "20", "--format", "json"
    )
    fitted = {row["term"]: row["fitted"] for row in json.loads(out)}
    assert fitted["votes"] == pytest.approx(0, abs=0.01)  # there are none
    assert fitted["gloss"] > 0
    given = err.split("weights=")[1].strip()
    cls = {"gloss": Gloss, "encoder": Encoder}[method]
    assert cls.of(weights=given).term_weights == pytest.approx(fitted, abs=0.001)


def test_weights_change_the_answer_and_wrong_ones_are_refused(folder, lexicon):
    method = Gloss.of(**SMALL, dtype="float32", weights="gloss:0+frequency:-9")
    (answer,) = method.answer([instance_of("a bank loan", *BANK)], OfflineResources(lexicon))
    assert lexicon.inventory.sense(answer.label).frequency == 0
    for wrong in "glos:1", "gloss", "gloss:nan":
        with pytest.raises(UsageError, match="weights must be like gloss:12"):
            Gloss.of(weights=wrong)


def test_int8_gives_nearly_the_same_vectors(network, lexicon):
    spans = [marked("we fished from the muddy bank of the river"), whole("Is 3 a prime?")]
    rounded = OfflineResources(lexicon).encoder(MODEL, "int8")(spans)
    assert 0.99 < min(map(cosine, rounded, network(spans))) < 0.99999


@pytest.mark.parametrize(
    ("has_bfloat16", "int8_cost", "chosen"),
    [
        (True, None, "bfloat16"),
        (False, None, "float32"),
        (False, 0.003, "float32"),
        (True, 0, "int8"),
    ],
)
def test_the_format_follows_the_processor(folder, monkeypatch, has_bfloat16, int8_cost, chosen):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"avx512_bf16": has_bfloat16})
    assert extra.fastest_format(int8_cost) == chosen
