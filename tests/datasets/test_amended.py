"""The revised test sets of Maru et al., and the figures that reports show for them."""

import tomllib

import pytest
from support import CHECKOUT

from wsdbatch.catalogue.built_in import DATASETS
from wsdbatch.inventories.words import PARTS_OF_SPEECH

SYSTEMS = {"ESCHER": "esc", "BEM": "bem", "EWISER": "ewiser", "ARES": "ares"}
SYSTEMS["SyntagRank"] = "syntagrank"


@pytest.mark.parametrize(
    ("name", "files", "size"), [("all-new", "ALLamended", 4917), ("s10-new", "S10amended", 955)]
)
def test_published_answers_give_the_figures_in_reports(lexicon, mirror, capsys, name, files, size):
    dataset = DATASETS[name](lexicon)
    assert "non-commercial" in capsys.readouterr().err
    gold = {target.id: target.gold for target in dataset.targets}
    assert len(gold) == size

    present = {target.word.pos for target in dataset.targets}
    listed = (CHECKOUT / "wsdbatch/analysis/reports/published.toml").read_text("utf-8")
    key = f"{name} {','.join(pos for pos in PARTS_OF_SPEECH if pos in present)}"
    for label, _, recall in tomllib.loads(listed)[key]:
        system = SYSTEMS[label.split()[0]]
        path = mirror / f"maru2022/predictions/{files}/{system}-predictions.{files}.key.txt"
        answers = [line.split() for line in path.read_text().splitlines()]
        right = sum(answer in gold.get(id_, ()) for id_, answer, *_ in answers)
        assert right / size == pytest.approx(recall, abs=0.001), label
