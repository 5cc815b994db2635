"""`ppr` beside UKB, on the same graph and contexts: `python -m benchmarks.ukb FOLDER [DATASET]`.

FOLDER has UKB's programs `compile_kb` and `ukb_wsd`. Each side has one core.
"""

import os

# NumPy reads this when it is imported.
os.environ |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from scipy import sparse

from benchmarks.ratios import Ratio, require, timed
from wsdbatch.catalogue.built_in import DATASETS
from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.inventories.words import Word
from wsdbatch.methods.context import word_distances
from wsdbatch.methods.ppr import Ppr
from wsdbatch.text.instances import Instance


def compare(programs: Path, dataset: str, graph_name: str) -> Ratio:
    """Neither side's time includes opening its graph."""
    lexicon, method = local_lexicon(), Ppr.of(recipe="ukb", graph=graph_name)
    inventory, resources = lexicon.inventory, OfflineResources(lexicon)
    contexts = {
        one: list(word_distances(one, lexicon, method.sentences, method.window))
        for one in DATASETS[dataset](lexicon).instances(method.reach)
        if len(inventory.keys(one.phrase)) > 1
    }
    instances = [one for one, context in contexts.items() if context]
    graph = method.graph_in(resources)
    method.answer(instances[:1], resources)
    seconds, answers = timed(lambda: method.answer(instances, resources))

    words = sorted({one.phrase for one in instances}.union(*contexts.values()))
    names = {word: f"w{number}" for number, word in enumerate(words)}
    edges = sparse.triu(graph.links).tocoo()
    with TemporaryDirectory() as folder:
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True, text=True)

        def write(name: str, lines: Iterable[str]) -> None:
            Path(folder, name).write_text("".join(f"{line}\n" for line in lines))

        def context_lines(some: Sequence[Instance]) -> Iterable[str]:
            for one in some:
                around = (f"{names[word]}##c{at}#0" for at, word in enumerate(contexts[one]))
                yield f"context\n{names[one.phrase]}##{one.id}#1 {' '.join(around)}"

        def entry(word: Word) -> str:
            senses = (f"s{graph.nodes(s.synset)}:{s.frequency}" for s in inventory.senses(word))
            return " ".join([names[word], *senses])

        triples = zip(edges.row, edges.col, edges.data, strict=True)
        write("graph", (f"u:s{one} v:s{other} w:{weight}" for one, other, weight in triples))
        write("dictionary", map(entry, words))
        write("one", context_lines(instances[:1]))
        write("all", context_lines(instances))
        run([programs / "compile_kb", "-o", "graph.bin", "graph"])
        ukb = [programs / "ukb_wsd", "--ppr_w2w", "--nopos", "-K", "graph.bin"]
        ukb += ["--prank_weight"] * bool((edges.data != 1).any())
        opening, _ = timed(lambda: run([*ukb, "-D", "dictionary", "one"]))
        their_seconds, done = timed(lambda: run([*ukb, "-D", "dictionary", "all"]))
    theirs = dict(line.split()[1:3] for line in done.stdout.splitlines() if line[:2] != "!!")
    require(len(theirs) > 0.99 * len(instances), "UKB left instances out")
    same = sum(
        theirs.get(one.id) == f"s{graph.nodes(sense.synset)}"
        for one, answer in zip(instances, answers, strict=True)
        if (sense := inventory.sense_for(one.phrase, answer.label or ""))
    )
    check = f"the same answer on {same / len(instances):.3f} of {len(instances):,}"
    work = f"`ppr graph={graph_name}` on `{dataset}`"
    return Ratio(work, "UKB's `--ppr_w2w`", seconds, their_seconds - opening, check, faster=20)


def main(programs: str, dataset: str = "semeval2007") -> None:
    for graph in "relations", "wordnet":
        print(" | ".join(compare(Path(programs).resolve(), dataset, graph).row()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
