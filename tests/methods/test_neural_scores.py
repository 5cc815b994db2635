"""The scores of `gloss` and `encoder` on real data, with the smallest suitable model."""

import pytest
from support import unavailable

from wsdbatch.encoders import extra

SMALL = "model=sentence-transformers/all-MiniLM-L6-v2", "dtype=float32"


@pytest.mark.parametrize(
    ("job", "f1"),
    [
        (["semeval2007", "gloss", "--pos", "n"], 0.767),
        (["senseval2-ls", "encoder", "--pos", "a"], 0.757),
    ],
    ids=["gloss", "encoder"],
)
def test_scores(wsd, mirror, job, f1):
    if problem := extra.missing():
        unavailable(problem)
    run = wsd.run(*job, *SMALL)
    # A vector's last digits depend on the processor, and may turn an answer or two.
    assert run["f1"] == pytest.approx(f1, abs=2 / run["total"])
    of_run = f"from instance_results where run_id = {run['run_id']}"
    wrong, right = wsd.sql(f"select avg(confidence) {of_run} group by correct order by correct")
    assert wrong["avg"] + 0.1 < right["avg"]
