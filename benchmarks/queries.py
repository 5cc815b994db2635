"""How long one run's rows take from each view, with few answers stored and with ten million.

Run it with `python -m benchmarks.queries`.
"""

from benchmarks.bench import Bench, own_services
from benchmarks.ratios import timed
from wsdbatch.store.queries import query
from wsdbatch.store.results import BREAKDOWNS

ANSWERS = 10_000_000
RUN = "job_id, dataset_id, pos, total, method, params, uses, signature, signed, inventory"


def milliseconds(bench: Bench, view: str, run_id: int) -> float:
    sql = f"select * from {view} where run_id = {run_id}"
    with bench.service.engine.connect() as connection:
        seconds, rows = timed(lambda: query(connection, sql), repeats=9)
    assert rows.values
    return 1000 * seconds


def main() -> None:
    views = [breakdown.view for by, breakdown in BREAKDOWNS.items() if by != "seen"]
    with own_services() as bench:
        (run,) = bench.rows("submit", "all", "lesk", "--wait")
        few = [milliseconds(bench, view, run["run_id"]) for view in views]
        copies = ANSWERS // run["total"]
        bench.value(f"""
            with copies as (
                insert into runs ({RUN}) select {RUN}
                from runs, generate_series(1, {copies}) returning id
            ), stored as (
                insert into answers
                select id, instance, label, tied, backed_off, reason, details, gold_was_seen,
                    credit, coarse_credit, mixed_credit, confidence, candidate_list, scores
                from answers, copies order by 1, 2
            )
            select 1
        """)
        print(
            f"{bench.value('select count(*) from answers'):,} answers; one run has {run['total']:,}"
        )
        print(f"{'view':20}{'alone, ms':>11}{'among all':>11}{'ratio':>7}")
        for view, alone in zip(views, few, strict=True):
            many = milliseconds(bench, view, copies // 2)
            print(f"{view:20}{alone:11.1f}{many:11.1f}{many / alone:7.2f}")


if __name__ == "__main__":
    main()
