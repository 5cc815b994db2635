"""From files to a tagged file: its time, its memory, and the room that it takes."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, cycle
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.ratios import Ratio, require, timed
from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.text.corpora import file_lines
from wsdbatch.text.targets import written_sentences

MEGABYTES = 3, 30
_DATABASE_BYTES = "select pg_database_size(current_database())"


def corpus(bench: Bench, paths: Sequence[Path]) -> Iterator[Ratio]:
    """With `first-sense`, so that the time is that of all but the method."""
    home, measured = bench.private.home, []
    bench("tag", _sample(paths, 0.001, home), "--method", "first-sense")  # loads WordNet
    for megabytes in MEGABYTES:
        text, output = _sample(paths, megabytes, home), home / "tagged.conllu"
        bench.restart(workers=2)
        before = bench.value(_DATABASE_BYTES)
        command = "tag", text, "-o", output, "--method", "first-sense"
        seconds, client = timed(partial(bench.peak_of, *command))
        room = (bench.value(_DATABASE_BYTES) - before) / text.stat().st_size
        memory = f"client {client} MB, largest worker {bench.peak_megabytes()} MB"
        measured.append((seconds, f"{memory}, database {room:.1f}× the text"))
        if megabytes == MEGABYTES[0]:
            their_seconds, words = _nltk_tagging(text)
            with output.open(encoding="utf-8") as lines:
                require(sum(line[0].isdigit() for line in lines) == words, "other words")
            against = "NLTK's parts of speech alone, on one core"
            yield Ratio(f"tag {megabytes} MB", against, seconds, their_seconds, measured[0][1])
    (small, _), (large, check) = measured
    yield Ratio("10 times the text", f"{MEGABYTES[0]} MB", large, small, check, at_most=11)


def _sample(paths: Sequence[Path], megabytes: float, folder: Path) -> Path:
    path, size = folder / f"{megabytes} MB.txt", 0
    with path.open("w", encoding="utf-8") as sample:
        for line in chain.from_iterable(map(file_lines, cycle(paths))):
            if (size := size + sample.write(f"{line}\n")) > megabytes * 10**6:
                break
    return path


def _nltk_tagging(text: Path) -> tuple[float, int]:
    from nltk.tag import PerceptronTagger

    lexicon = local_lexicon()
    weights = json.loads((lexicon.folder / "tagger.json").read_bytes())
    tagger = PerceptronTagger.decode_json_obj(weights)
    written = written_sentences(text.read_text("utf-8"), lexicon)
    sentences = [[form for *_, form in sentence] for sentence in written]
    return timed(lambda: sum(len(tagger.tag(forms)) for forms in sentences))
