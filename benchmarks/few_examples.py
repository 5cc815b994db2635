"""Learning from three examples a sense: `python -m benchmarks.few_examples`.

The data are the senses of `line`, `hard`, `serve` and `interest`, as NLTK has them. They go in as
a user's tables would, to the services of WSDBATCH_HOME.
"""

import csv
import random
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from wsdbatch import api
from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.datasets.reading import read_dataset
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.encoders.spans import in_sentence
from wsdbatch.jobs.importing import Import, import_dataset
from wsdbatch.services.connection import connect

SIZES = {"few-train": slice(3), "few-test": slice(3, 13)}  # of each sense's shuffled examples


def main() -> None:
    dataset = read_dataset([nltk_part("senseval")], local_lexicon())
    rows = defaultdict(list)
    for instance, target in zip(dataset.instances(), dataset.targets, strict=True):
        text, start, stop = in_sentence(instance.sentence, instance.position)
        if text[start:stop].lower() == target.word.lemma:
            rows[target.gold[0]].append([text, target.word.lemma, target.gold[0], start])
    for examples in rows.values():
        random.Random(0).shuffle(examples)
    with TemporaryDirectory() as folder:
        for name, part in SIZES.items():
            with (path := Path(folder, f"{name}.csv")).open("w", encoding="utf-8") as table:
                chosen = (row for examples in rows.values() for row in examples[part])
                csv.writer(table).writerows([["text", "word", "sense", "start"], *chosen])
            import_dataset(connect(), name, Import([path]))
    for method in "lvq", "encoder", "tagger":
        (run,) = api.submit("few-test", method, train="few-train").wait().results()
        print(f"{method}: {run['recall']:.3f} of {run['total']}, in {len(rows)} senses")


if __name__ == "__main__":
    main()
