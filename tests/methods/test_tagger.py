"""The tagger as a library: a small encoder is trained on a few words of WordNet."""

from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import instance_of, small_encoder

from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.words import Word
from wsdbatch.methods.tagger import calibration, material, trained
from wsdbatch.methods.tagger.method import Tagger
from wsdbatch.methods.tagger.recipes import Recipe
from wsdbatch.methods.tagger.windows import REACH, Splitter, cut_windows
from wsdbatch.text.instances import Example, Instance, Sentence, Target, Token, in_context
from wsdbatch.text.lexicon import Lexicon

BANK, LENDER, SLOPE = Word("bank", "n"), "bank%1:14:00::", "bank%1:17:01::"
CRANE, VAPE = Word("crane", "n"), Word("vape", "n")
TEXTS = {
    (BANK, LENDER): "the bank gave {} a loan",
    (BANK, SLOPE): "{} sat on the bank of the river",
    (VAPE, "the device"): "{} charged the battery of the vape",
    (VAPE, "a puff"): "{} stepped outside for a quick vape",
}
RECIPE = Recipe(passes=0.5, batch_pieces=100)


class FewWords(Inventory):
    """Some words of another inventory, with the hypernyms of their senses."""

    def __init__(self, whole, words):
        super().__init__("few words", "en", Feature)
        self._senses = {sense.key: sense for word in words for sense in whole.senses(word)}
        ids = {sense.synset for sense in self._senses.values()}
        ids |= {ancestor for synset in ids for ancestor in whole.ancestors(synset)}
        self._synsets = {}
        for synset in map(whole.synset, sorted(ids)):
            pointers = tuple(pointer for pointer in synset.pointers if pointer.target in ids)
            self._synsets[synset.id] = synset._replace(pointers=pointers)

    def senses(self, word):
        return [sense for sense in self._senses.values() if sense.word == word]

    def sense(self, label):
        return self._senses.get(label)

    def synset(self, synset):
        return self._synsets[synset]

    def all_senses(self):
        return iter(self._senses.values())

    def all_synsets(self):
        return iter(self._synsets.values())


class MemoryArtifact(dict):
    def keys(self, among=None):
        return {key for key in self if among is None or key in among}

    def load(self, keys):
        return {key: self[key] for key in keys}

    def save(self, parts, remove=()):
        for key in remove:
            del self[key]
        for key, arrays in parts.items():
            assert not any(array.dtype.hasobject for array in arrays.values())
            self[key] = {name: array.copy() for name, array in arrays.items()}


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return small_encoder(tmp_path_factory.mktemp("encoder"), layers=6)


@pytest.fixture(scope="module")
def splitter(encoder):
    return Splitter((encoder / "tokenizer.json").read_text())


@pytest.fixture(scope="module")
def sources(encoder, lexicon):
    from wsdbatch.methods.tagger.glosses import encode_glosses, load_glosses
    from wsdbatch.methods.tagger.learning import Sources

    inventory = FewWords(lexicon.inventory, [BANK, CRANE])
    synsets, stored = list(inventory.all_synsets()), MemoryArtifact()
    encode_glosses(synsets, encoder, stored, lambda _: None)
    pairs = [
        (pair, text.format(who)) for pair, text in TEXTS.items() for who in ("we", "they", "Jo")
    ]
    examples = [
        Example(replace(instance_of(text, *word), document=number), (label,))
        for number, ((word, label), text) in enumerate(pairs)
    ]
    few_words = Lexicon(inventory, lexicon.language, lexicon.folder)
    return Sources(encoder, examples, False, few_words, synsets, load_glosses(stored))


@pytest.fixture(scope="module")
def folder(sources, tmp_path_factory):
    from wsdbatch.methods.tagger.learning import learn

    learn(sources, RECIPE, path := tmp_path_factory.mktemp("tagger"), MemoryArtifact(), print)
    return path


@pytest.fixture
def tag(folder, sources, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("WSDBATCH_CACHE", str(tmp_path_factory.getbasetemp() / "tagger cache"))

    def answer(text, word, **values):
        resources = OfflineResources(sources.lexicon, trained={"mine": folder})
        return Tagger.of(trained="mine", **values).answer([instance_of(text, *word)], resources)[0]

    return answer


def test_it_learns_senses_and_labels_of_ones_own(tag):
    assert tag("she asked her bank for a loan", BANK).label == LENDER
    assert tag("he fished from the muddy bank of a river", BANK).label == SLOPE
    device = tag("the battery in my vape is flat", VAPE)
    assert (device.label, set(device.scores)) == ("the device", {"the device", "a puff"})
    assert device.confidence == max(device.scores.values())
    assert sum(device.scores.values()) == pytest.approx(1)
    assert tag("I went outside for a vape", VAPE).label == "a puff"
    assert tag("a flurb", Word("flurb", "n")).label is None


def test_a_word_with_no_example_is_tagged_by_its_glosses(tag):
    marsh = tag("a crane and other birds waded in the marsh", CRANE)
    site = tag("a crane was used to lift heavy objects", CRANE)
    assert (marsh.label, site.label) == ("crane%1:05:00::", "crane%1:06:00::")
    assert marsh.labels_seen == []


def test_the_prior_favours_the_senses_that_were_seen(tag):
    chances = [tag("a bank of switches", BANK, prior=prior).scores for prior in (0, 1)]
    without, weighted = (scores[LENDER] + scores[SLOPE] for scores in chances)
    assert without < weighted


@pytest.mark.parametrize("dtype", ["bfloat16", "int8"])
def test_number_formats_agree(tag, dtype):
    exact, rounded = (tag("a bank of switches", BANK, dtype=d).scores for d in ("float32", dtype))
    assert rounded == pytest.approx(exact, abs=0.05)
    assert rounded != exact


def test_training_goes_on_from_a_checkpoint_as_if_it_had_not_stopped(sources, folder, tmp_path):
    from wsdbatch.methods.tagger.learning import learn

    def stop_half_way(share_done):
        if share_done and share_done > 0.6:
            raise KeyboardInterrupt

    stored, shares = MemoryArtifact(), []
    with pytest.raises(KeyboardInterrupt):
        learn(sources, RECIPE, tmp_path, stored, stop_half_way)
    learn(sources, RECIPE, tmp_path, stored, shares.append)
    assert 0.1 < min(share for share in shares if share is not None) < 0.65
    for file in folder.iterdir():
        assert (tmp_path / file.name).read_bytes() == file.read_bytes(), file.name


def test_held_out_text_calibrates_it_and_prices_int8(sources, folder, tmp_path):
    import shutil

    from wsdbatch.methods.tagger.finishing import calibrate

    def description(labels):
        instance = instance_of("the bank gave us a loan", *BANK)
        held_out = [Example(replace(instance, document=n), (labels[n % 10],)) for n in range(100)]
        calibrate(copy, held_out, sources.lexicon, lambda: None)
        resources = OfflineResources(sources.lexicon, trained={"copy": copy})
        (answer,) = Tagger.of(trained="copy", dtype="bfloat16").answer([instance], resources)
        return answer.confidence, trained.TrainedTagger(copy, sources.lexicon).description.int8_cost

    copy = shutil.copytree(folder, tmp_path / "copy")
    assert description([LENDER] * 7 + [SLOPE] * 3) == (pytest.approx(0.7, abs=0.02), 0)


def test_a_tagger_is_refused_on_another_inventory(folder, lexicon, tmp_path):
    with pytest.raises(UsageError, match="trained on few words, and cannot answer in wn30"):
        trained.TrainedTagger(folder, Lexicon(lexicon.inventory, lexicon.language, tmp_path))


@given(
    st.lists(st.lists(st.booleans(), min_size=1, max_size=60), min_size=1, max_size=14),
    st.sampled_from([(16, 8), (48, 48), (96, 128)]),
)
def test_every_target_is_in_one_window_amid_its_own_text(splitter, is_target, sizes):
    forms = (f"{number}" if number % 3 else f"x{number}y" for number in range(10**4))
    sentences = {
        number: Sentence(tuple(Token(next(forms), "", "") for _ in marks), number // 9)
        for number, marks in enumerate(is_target)
    }
    instances = [
        in_context(Target("", "", BANK, number, position), sentences, REACH)
        for number, marks in enumerate(is_target)
        for position in np.flatnonzero(marks).tolist()
    ]
    windows = cut_windows(instances, splitter, *sizes)
    assert [place.instance for w in windows for place in w.places] == list(range(len(instances)))
    for pieces, places in windows:
        assert len(pieces) <= max(sizes) + 2
        for index, start, stop in places:
            instance = instances[index]
            assert pieces[start:stop] == splitter.pieces(instance.sentence[instance.position])
            passage = sentences[instance.sentence_number].passage
            tokens = chain(*(tokens for tokens, its in sentences.values() if its == passage))
            assert str(pieces[1:-1])[1:-1] in str(list(chain(*map(splitter.pieces, tokens))))


def test_neighbours_share_a_window_but_documents_do_not(splitter):
    first = instance_of("a bank and a bass", *BANK)
    second = replace(first, position=4)
    assert len(cut_windows([first, second], splitter, 96, 96)) == 1
    assert len(cut_windows([first, replace(second, document=1)], splitter, 96, 96)) == 2


@pytest.mark.parametrize("text", ["[SEP]", "\u200b", "x1" * 500])
def test_an_odd_token_is_a_few_plain_pieces(splitter, text):
    pieces = splitter.pieces(Token(text, "", ""))
    assert 1 <= len(pieces) <= 12
    assert not {*pieces} & {*splitter.opening, *splitter.closing}


def test_other_occurrences_help_a_word_but_do_not_drown_it():
    bank = instance_of("bank", *BANK)
    instances = [bank] * 90 + [replace(bank, document=1)]
    usual, odd = [1.0, 0.0], [0.6, 0.8]
    blended = trained.with_other_occurrences(instances, np.array([odd, *[usual] * 89, odd]))
    assert np.dot(odd, usual) < blended[0] @ usual <= blended[0] @ odd + 1e-6
    assert blended[-1] == pytest.approx(odd)


def test_whole_documents_are_held_out_but_none_of_a_small_set():
    examples = [Example(Instance("", BANK, (), 0, document=n // 100), ()) for n in range(10_000)]
    kept, held_out = material.hold_out(examples, RECIPE)
    assert (len(kept), len(held_out)) == (9700, 300)
    assert not {e.instance.document for e in kept} & {e.instance.document for e in held_out}
    assert material.hold_out(examples[:1000], RECIPE) == (examples[:1000], [])


def test_the_temperature_undoes_overconfidence():
    random = np.random.default_rng(0)
    scores = 2 * random.normal(size=(4000, 4))
    is_right = random.multinomial(1, calibration.probabilities(scores)).astype(bool)
    assert calibration.fit_temperature(list(2 * scores), list(is_right)) == pytest.approx(
        2, rel=0.1
    )


def test_sizes_set_defaults_and_names():
    assert Tagger.of().name == Tagger.of(prior=1, dtype="int8").name == "tagger-quick"
    assert Tagger.of(size="best", train="mine").name == "tagger-best-mine"
    assert Tagger.of(size="best").model != Tagger.of().model
    assert Tagger.of(size="best", model="other").model == "other"
    assert len({Tagger.of().name, Tagger.of(seed=1).name, Tagger.of(passes=9).name}) == 3
    assert Tagger.of(model="tagger-best") == Tagger.of(trained="tagger-best")
    with pytest.raises(UsageError, match="only with trained"):
        Tagger.of(train="none")
