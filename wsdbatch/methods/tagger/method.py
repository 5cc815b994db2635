"""The method `tagger`: its parameters, its stages and its answers."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Self

from wsdbatch.common.checksums import sign
from wsdbatch.encoders import extra
from wsdbatch.encoders.extra import MULTILINGUAL_ENCODER
from wsdbatch.encoders.runners import Runner, open_runner
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.language_codes import ENGLISH
from wsdbatch.methods.evidence import NO_EXAMPLES, Answer, Evidence, Reason
from wsdbatch.methods.parameters import DATASET, MODEL, NONE, TRAINED, parameter
from wsdbatch.methods.sampling import Supervised, without_full_sample
from wsdbatch.methods.stages import Stage, Unit
from wsdbatch.methods.tagger.recipes import FOR_MANY_LANGUAGES, Recipe
from wsdbatch.methods.tagger.trained import LAYOUT, Scores, TrainedTagger
from wsdbatch.methods.tagger.windows import REACH
from wsdbatch.methods.workspace import Resources, Workspace
from wsdbatch.text.instances import Instance
from wsdbatch.text.lexicon import Lexicon

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
LARGE_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_RECIPES: Mapping[str, Mapping[str, Any]] = {
    "quick": {"model": MULTILINGUAL_ENCODER, "passes": 1.0},
    "best": {"model": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2", "passes": 1.5},
}
MANY = "many"
DEFAULT_TRAINING_SET = "semcor"
NAME_PREFIX = "tagger-"


@dataclass(frozen=True, kw_only=True)
class Tagger(Supervised):
    """An encoder, tuned once on tagged text, that reads each text in one pass."""

    shared_code_version = str(LAYOUT)
    libraries = ("numpy", "onnxruntime", "tokenizers", "torch", "transformers")
    unit = Unit.DOCUMENT
    trains_once = True
    learns_synsets = True
    answering_parameters = ("backoff", "trained", "prior", "dtype")
    recipes: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "best": {"model": LARGE_ENCODER, "passes": 1.5},
    }

    size: str = parameter("quick", "sets the defaults of those below", ("quick", "best"))
    languages: str = parameter(
        "english", "that it must tag; `many` is the default outside English", ("english", MANY)
    )
    train: str = parameter(
        DEFAULT_TRAINING_SET, "the data set to learn from", names=DATASET, optional=True
    )
    model: str = parameter(
        SMALL_ENCODER,
        "the encoder to tune, at Hugging Face or in a folder",
        names=MODEL,
        optional=True,
    )
    gloss_model: str = parameter(
        SMALL_ENCODER, "the sentence encoder that reads the glosses", names=MODEL, optional=True
    )
    passes: float = parameter(1.4, "over the training text", least=0.001, most=100)
    seed: int = parameter(0, "of the order of training, the text held out, and any sample")
    trained: str = parameter(
        NONE,
        "a tagger that `model list` shows, in the place of training",
        names=TRAINED,
        optional=True,
    )
    prior: float = parameter(0.4, "the weight of the senses' frequencies in training", most=1)
    dtype: str = parameter(
        extra.AUTO, "the format that it tags in", (extra.AUTO, *extra.NUMBER_FORMATS)
    )

    @classmethod
    def of(cls, **values: Any) -> Self:
        if values.get("model", "").startswith(NAME_PREFIX):
            values["trained"] = values.pop("model")
        recipes = MULTILINGUAL_RECIPES if values.get("languages") == MANY else cls.recipes
        method = cls(**{**recipes.get(values.get("size", cls.size), {}), **values})
        if method.trained != NONE:
            if not method.takes_every_example:
                raise UsageError("a tagger that is already trained takes no fraction or examples")
            return method._using(method.trained)
        if NONE in (method.train, method.model, method.gloss_model):
            raise UsageError("train, model and gloss_model can be none only with trained=NAME")
        return method

    @classmethod
    def defaults_for(cls, inventory: Inventory) -> Mapping[str, Any]:
        if inventory.language == ENGLISH:
            return {}
        has_english_glosses = inventory.borrows or Feature.LINKS in inventory.features
        glosses = {} if has_english_glosses else {"gloss_model": MULTILINGUAL_ENCODER}
        return {"languages": MANY, **glosses}

    @classmethod
    def missing(cls) -> str | None:
        return extra.missing()

    @property
    def reach(self) -> int:
        return REACH

    @property
    def name(self) -> str:
        """Of the tagger that these settings train, such as `tagger-quick`."""
        training = self.train.replace("\\", "").replace(" ", "")[:50]
        parts = [self.size] if self.train == DEFAULT_TRAINING_SET else [self.size, training]
        parts += ["multilingual"] if self.languages == MANY else []
        settings = asdict(self) | dict.fromkeys(self.answering_parameters)
        usual = asdict(self.of(size=self.size, languages=self.languages, train=self.train))
        if settings != usual | dict.fromkeys(self.answering_parameters):
            parts.append(sign(without_full_sample(settings))[:6])
        return NAME_PREFIX + "-".join(parts)

    def offline(self) -> Self:
        return self._using(self.name) if self.trained == NONE else self

    def stages(self) -> Sequence[Stage]:
        choosing = Stage("choose a number format", self._choose_format, Unit.WHOLE)
        if self.train == NONE:
            return [choosing]
        encoding = Stage("encode glosses", self._encode_glosses, Unit.WHOLE)
        return [encoding, Stage("train", self._train, Unit.WHOLE), choosing]

    def answer(self, instances: Sequence[Instance], workspace: Resources) -> list[Answer]:
        return self.answer_sweep([(self, workspace)], instances)[0]

    @classmethod
    def answer_sweep(
        cls, runs: Sequence[tuple[Self, Resources]], instances: Sequence[Instance]
    ) -> list[list[Answer]]:
        """Runs that differ only in `prior` share the encoder's pass."""
        scored: dict[tuple[str, str], list[Scores]] = {}
        answers = []
        for method, resources in runs:
            tagger, runner = method._open(resources)
            if (key := (method.trained, method.dtype)) not in scored:
                scored[key] = tagger.scores(instances, runner, resources.progress)
            temperature = tagger.temperature(method.prior)
            of_run = [method._decide(scores, temperature) for scores in scored[key]]
            if tagger.description.only_own_labels:
                of_run = [one if one.label else one._replace(reason=NO_EXAMPLES) for one in of_run]
            answers.append(of_run)
        return answers

    def explain(self, instance: Instance, workspace: Resources) -> list[Reason]:
        """Each part as its lead over the mean candidate."""
        tagger, runner = self._open(workspace)
        ((candidates, context, frequency, _),) = tagger.scores([instance], runner)
        return [
            Reason(label, what, float(amount - amounts.mean()))
            for what, amounts in [("context", context), ("frequency", self.prior * frequency)]
            for label, amount in zip(candidates.labels, amounts, strict=True)
        ]

    def confidence(self, scores: Mapping[str, float], label: str) -> float:
        return scores[label]

    def _decide(self, scores: Scores, temperature: float) -> Answer:
        labels, _, counts = scores.candidates
        chances = scores.chances(self.prior, temperature).tolist() if labels else []
        evidence = dict(zip(labels, chances, strict=True))
        if len(evidence) < len(labels):  # two readings share a synset
            evidence = dict.fromkeys(labels, 0.0)
            for label, chance in zip(labels, chances, strict=True):
                evidence[label] = min(evidence[label] + chance, 1)
        answer = self.decide(Evidence(evidence), labels)
        if scores.readings and answer.label:
            places = (at for at, label in enumerate(labels) if label == answer.label)
            answer = answer._replace(word=scores.word_at(max(places, key=chances.__getitem__)))
        seen = [label for label, count in zip(labels, counts.tolist(), strict=True) if count]
        return answer._replace(labels_seen=seen)

    def _using(self, trained: str) -> Self:
        return replace(self, trained=trained, train=NONE, model=NONE, gloss_model=NONE)

    def _open(self, resources: Resources) -> tuple[TrainedTagger, Runner]:
        """Outside a job `auto` is still open, and stands for a format that starts at once."""
        folder = resources.trained_folder(self.trained)
        tagger = _load_tagger(folder, resources.lexicon)
        if self.dtype != extra.AUTO:
            return tagger, _load_runner(folder, self.dtype, use_gpu=True)
        is_safe = extra.int8_is_safe(tagger.description.int8_cost)
        return tagger, _load_runner(folder, "int8" if is_safe else "float32", use_gpu=False)

    def _encode_glosses(self, _: Sequence[Instance], workspace: Workspace) -> None:
        if not workspace.find_trained():
            from wsdbatch.methods.tagger import stages  # takes seconds to import

            stages.gloss_vectors(self.gloss_model, workspace)

    def _train(self, _: Sequence[Instance], workspace: Workspace) -> None:
        if not (name := workspace.find_trained()):
            from wsdbatch.methods.tagger import stages

            changes = FOR_MANY_LANGUAGES if self.languages == MANY else {}
            recipe = Recipe(passes=self.passes, seed=self.seed, **changes)
            name = stages.train(self.name, self.model, self.gloss_model, recipe, workspace)
            # So that the first `disambiguate` finds its graph in the cache.
            replace(self, trained=name, dtype=extra.AUTO)._open(workspace)
        workspace.settle("trained", name)

    def _choose_format(self, _: Sequence[Instance], workspace: Workspace) -> None:
        if self.dtype == extra.AUTO:
            tagger = _load_tagger(workspace.trained_folder(self.trained), workspace.lexicon)
            workspace.settle("dtype", extra.fastest_format(tagger.description.int8_cost))


@lru_cache(maxsize=2)
def _load_tagger(folder: Path, lexicon: Lexicon) -> TrainedTagger:
    return TrainedTagger(folder, lexicon)


@lru_cache(maxsize=2)
def _load_runner(folder: Path, number_format: str, use_gpu: bool) -> Runner:
    return open_runner(folder, number_format, layers=1, use_gpu=use_gpu)
