"""The tagger's accuracy, calibration and speed, on your own services.

Run it with `python -m benchmarks.tagger [name=value]…`. It trains the tagger if that has not been
done, and leaves its jobs in the database.
"""

import os
import sys

# One thread on both sides, as in wsdbatch's workers. NumPy reads this when it is imported.
os.environ |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

import subprocess
import time
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from benchmarks.ratios import timed
from wsdbatch import api
from wsdbatch.catalogue.built_in import DATASETS
from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.encoders.runners import open_runner, run_all
from wsdbatch.methods.tagger.method import Tagger
from wsdbatch.methods.tagger.trained import MOST_PIECES
from wsdbatch.methods.tagger.windows import Splitter
from wsdbatch.text.instances import in_context

SENTENCE = "She put her savings in the bank and got a loan"

# The gap between confidence and accuracy in each tenth of the scale, averaged over the answers.
CALIBRATION_ERROR = """
    select sum(abs(gap)) / sum(answers) as value from (
        select sum(confidence - correct) as gap, count(*) as answers from instance_results
        where run_id = {run} and confidence is not null group by least(floor(10 * confidence), 9)
    ) as tenths
"""
RIGHT_NEAR_NINE_TENTHS = """
    select avg(correct) as value from instance_results
    where run_id = {run} and confidence between 0.85 and 0.95
"""


def main() -> None:
    settings: dict[str, Any] = dict(argument.split("=", 1) for argument in sys.argv[1:])
    for dataset in "semeval2007", "all", "all-new", "s10-new":
        params = report_accuracy(dataset, settings)
    command = [sys.executable, "-m", "wsdbatch"]
    submit = [*command, "submit", "all", "tagger", *sys.argv[1:], "--fresh", "--wait"]
    disambiguate = [*command, "disambiguate", SENTENCE, "--method", "tagger", *sys.argv[1:]]
    for work, arguments in ("all, submit to scores", submit), ("a cold start", disambiguate):
        seconds, _ = timed(partial(subprocess.run, arguments, check=True, capture_output=True), 3)
        print(f"{work}: {seconds:.2f} s")
    seconds, _ = timed(lambda: api.disambiguate(SENTENCE, "bank", method="tagger", **settings), 21)
    print(f"a sentence from Python: {1000 * seconds:.1f} ms")
    report_long_text(params["trained"], params["dtype"])


def report_accuracy(dataset: str, settings: dict[str, Any]) -> dict[str, Any]:
    """Gives the run's parameters, as its workers have settled them."""
    job = api.submit(dataset, "tagger", **settings).wait()
    (run,) = job.results()
    error, right = (
        api.sql(query.format(run=run["run_id"]))[0]["value"]
        for query in (CALIBRATION_ERROR, RIGHT_NEAR_NINE_TENTHS)
    )
    by_first = [f"{row['f1']:.3f} of {row['total']}" for row in job.results(by="first")]
    print(
        f"{dataset} in {run['params']['dtype']}: F1 {run['f1']:.4f}; by first sense {by_first}; "
        f"calibration error {error:.3f}; {right:.3f} right at confidence 0.9"
    )
    return dict(run["params"])


def report_long_text(name: str, number_format: str) -> None:
    """Against the encoder alone on the same text, cut into windows beforehand."""
    resources = OfflineResources(local_lexicon())
    method, folder = Tagger.of(trained=name, dtype=number_format), resources.trained_folder(name)
    dataset = DATASETS["senseval3"](resources.lexicon)
    sentences = dict(enumerate(dataset.sentences))
    instances = [
        in_context(target, sentences, method.reach, document=sentences[target.sentence].passage)
        for target in dataset.targets
    ]
    splitter = Splitter((folder / "tokenizer.json").read_text("utf-8"))
    pieces = list(chain(*(splitter.pieces(t) for tokens, _ in dataset.sentences for t in tokens)))
    windows = [pieces[start : start + MOST_PIECES] for start in range(0, len(pieces), MOST_PIECES)]
    runner = open_runner(folder, number_format, layers=1)

    def processor_seconds(work: Any) -> float:
        times = []
        for _ in range(3):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
        return float(np.median(times))

    bare = processor_seconds(lambda: list(run_all(runner, windows)))
    whole = processor_seconds(lambda: method.answer(instances, resources))
    print(
        f"{len(pieces):,} pieces of text: {whole:.2f} s, or {whole / bare:.2f}× the encoder alone"
    )


if __name__ == "__main__":
    main()
