"""wsdbatch beside itself: with more runs, workers, instances or text, and with a warm cache."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from subprocess import run
from sys import executable
from typing import Any

from benchmarks.bench import Bench
from benchmarks.ratios import Ratio, require, timed
from wsdbatch.catalogue.built_in import DATASETS
from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.jobs.request import Request
from wsdbatch.methods.lesk import Lesk
from wsdbatch.methods.parameters import parse_assignments
from wsdbatch.text.corpora import file_lines

EVERY_K = "k=10,20,30,40,50,60,70,100,200,500,1000,2000"
NOUNS = "senseval2", "vote", "--pos", "n"
WINDOWS = 5, 10, 20  # enough runs for a job of over a minute


def sweep(bench: Bench, _: Sequence[Path]) -> Iterator[Ratio]:
    bench.evaluate(*NOUNS, "k=2000")  # loads the thesaurus, and fills the cache for both
    alone, (largest,) = timed(lambda: bench.evaluate(*NOUNS, "k=2000"), repeats=3)
    seconds, runs = timed(lambda: bench.evaluate(*NOUNS, EVERY_K), repeats=3)
    require(runs[-1]["correct"] == largest["correct"], "another score for k = 2000")
    check = f"precision {largest['precision']:.3f} in both"
    yield Ratio("12 values of k, from Lin", "k = 2000 alone", seconds, alone, check, at_most=1.5)


def cache(bench: Bench, _: Sequence[Path]) -> Iterator[Ratio]:
    """Workers are warm for both sweeps, so that the cache alone makes the difference."""

    def from_python(source: str) -> list[dict[str, Any]]:
        grid = parse_assignments([f"source={source}", EVERY_K])
        return bench.evaluate_from_python(Request("senseval2", "vote", grid, ["n"]))

    for name, work, target in (
        ("a second sweep from Moby", partial(from_python, "moby"), 3),
        ("the same, as a command", partial(bench.evaluate, *NOUNS, "source=moby", EVERY_K), 3),
        ("a second sweep from Lin", partial(from_python, "lin"), None),
    ):
        work()
        bench("cache", "clear")
        (first, cold), (second, warm) = timed(work), timed(work, repeats=3)
        sums = [bench.answers_checksum(runs[0]["job_id"]) for runs in (cold, warm)]
        require(sums[0] == sums[1], "the cache changed an answer")
        check = f"the same {sums[0][0]:,} answers"
        yield Ratio(name, "the first", second, first, check, target)


def workers(bench: Bench, _: Sequence[Path]) -> Iterator[Ratio]:
    """In process, the data set is in memory already and nothing is stored."""
    resources = OfflineResources(local_lexicon())
    dataset, variants = DATASETS["semcor"](resources.lexicon), [Lesk(window=w) for w in WINDOWS]

    def in_process() -> int:
        instances = list(dataset.instances(Lesk().reach))
        sweep = Lesk.answer_sweep([(variant, resources) for variant in variants], instances)
        return sum(
            answer.label in target.gold
            for answers in sweep
            for answer, target in zip(answers, dataset.targets, strict=True)
        )

    plain, right = timed(in_process)
    job = "semcor", "lesk", f"window={','.join(map(str, WINDOWS))}"
    bench.evaluate("semcor", "first-sense", "--pos", "r")  # loads the data set
    seconds = {}
    for count in 1, 2:
        bench.restart(workers=count)
        seconds[count], runs = timed(lambda: bench.evaluate(*job))
        require(sum(one["correct"] for one in runs) == right, "other answers")
    work, check = f"{len(WINDOWS)} runs of lesk on semcor", f"{right:,} right in both"
    yield Ratio(f"{work}, one worker", "in process", seconds[1], plain, check, at_most=1.2)
    yield Ratio("the same, two workers", "one", seconds[2], seconds[1], check, faster=1.7)


def more_instances(bench: Bench, _: Sequence[Path]) -> Iterator[Ratio]:
    texts = sorted(nltk_part("semcor").glob("*/tagfiles/*.xml"))
    bench("dataset", "import", "tenth", *texts[::10])
    bench.evaluate("semcor", "first-sense", "--pos", "r")
    measured = []
    for name in "tenth", "semcor":
        bench.restart(workers=2)
        seconds, (one,) = timed(partial(bench.evaluate, name, "lesk"))
        measured.append((seconds, one["total"], bench.peak_megabytes()))
    yield _tenfold("instances", *measured)


def more_corpus(bench: Bench, corpus: Sequence[Path]) -> Iterator[Ratio]:
    lines = [line for path in corpus for line in file_lines(path)]
    measured = []
    for name, own in ("tenth", lines[::10]), ("whole", lines):
        (path := bench.private.home / "corpus.txt").write_text("\n".join(own), "utf-8")
        bench.restart(workers=2)
        seconds, _ = timed(partial(bench, "space", "build", name, path))
        measured.append((seconds, path.stat().st_size, bench.peak_megabytes()))
        bench("space", "remove", name)
    yield _tenfold("corpus", *measured)


def _tenfold(what: str, small: tuple[float, int, int], large: tuple[float, int, int]) -> Ratio:
    work = f"{large[1] / small[1]:.1f} times the {what}"
    check = f"largest worker {large[2]} MB against {small[2]}"
    return Ratio(work, "the usual size", large[0], small[0], check, at_most=11)


def streaming(bench: Bench, _: Sequence[Path]) -> Iterator[Ratio]:
    """The memory of the command that prints a run's answers, for few of them and for many."""
    jobs = [bench.evaluate(name, "first-sense")[0] for name in ("semcor-sample", "semcor")]
    for form in "json", "csv", "table":
        calls = (("results", job["job_id"], "--by", "instance", "--format", form) for job in jobs)
        (few_seconds, few), (seconds, many) = (timed(partial(bench.peak_of, *c)) for c in calls)
        times = jobs[1]["total"] / jobs[0]["total"]
        work, check = f"{times:.0f} times the answers as {form}", f"{many} MB against {few}"
        require(many < 1.25 * few, f"memory grew, to {check}")
        yield Ratio(work, "`semcor-sample`", seconds, few_seconds, check, at_most=round(times))


def start_up(bench: Bench, _corpus: Sequence[Path]) -> Iterator[Ratio]:
    libraries = [executable, "-c", "import psycopg, sqlalchemy, typer"]
    floor, _ = timed(lambda: run(libraries, check=True), repeats=5)
    bench.evaluate("senseval2", "lesk")
    for command in ["--help"], ["status"], ["results"], ["sql", "select * from run_scores"]:
        seconds, _ = timed(partial(bench, *command), repeats=5)
        against = "importing Typer, SQLAlchemy and psycopg"
        yield Ratio(f"wsdbatch {command[0]}", against, seconds, floor, "")
