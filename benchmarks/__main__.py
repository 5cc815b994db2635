"""wsdbatch beside its peers, and beside itself at other sizes, as one table of ratios.

Run it with `python -m benchmarks CORPUS… [--only NAME…]`, after `pip install ".[benchmark]"`.
"""

import argparse
import os
from pathlib import Path

# One thread on both sides, as in wsdbatch's workers. NumPy reads this when it is imported.
os.environ |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

from benchmarks import peers, scaling, tagging
from benchmarks.bench import own_services
from wsdbatch.cli.aligned_rows import markdown_lines
from wsdbatch.common.progress import notice
from wsdbatch.files.reading import files_in

COMPARISONS = {
    "lesk": peers.lesk,
    "similarity": peers.similarity,
    "space": peers.space,
    "lvq": peers.lvq,
    "sweep": scaling.sweep,
    "cache": scaling.cache,
    "workers": scaling.workers,
    "instances": scaling.more_instances,
    "corpus": scaling.more_corpus,
    "streaming": scaling.streaming,
    "tag": tagging.corpus,
    "start": scaling.start_up,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="files or folders of plain text")
    parser.add_argument("--only", nargs="+", choices=COMPARISONS, default=COMPARISONS)
    arguments = parser.parse_args()
    corpus, rows = files_in(arguments.corpus), []
    with own_services() as bench:
        for name in arguments.only:
            bench("up", "--workers", 2)
            for ratio in COMPARISONS[name](bench, corpus):
                rows.append(ratio.row())
                notice("; ".join(rows[-1]))
    print(
        *markdown_lines(["Work", "Against", "Seconds", "Ratio", "Target", "Check"], rows), sep="\n"
    )


if __name__ == "__main__":
    main()
