"""Calls to outside services: the pace that all workers keep to, and what each run has used."""

from collections.abc import Mapping

from sqlalchemy import Connection, text

# A turn that came a moment ago may still be taken, or the time of this query would slow the pace.
_TAKE_TURN = """
    insert into rate_limits as old values (:name, now() + make_interval(secs => :seconds))
    on conflict (name) do update
    set free_at = greatest(old.free_at, now() - interval '20 ms') + make_interval(secs => :seconds)
    where old.free_at <= now()
"""
_WAIT = "select extract(epoch from free_at - now())::float from rate_limits where name = :name"
_HOLD = """
    update rate_limits set free_at = greatest(free_at, now() + make_interval(secs => :seconds))
    where name = :name
"""
_ADD_USAGE = """
    insert into run_usage as old values (:run_id, :what, :amount)
    on conflict (run_id, what) do update set amount = old.amount + excluded.amount
"""


def take_turn(connection: Connection, name: str, seconds: float) -> float:
    if connection.execute(text(_TAKE_TURN), {"name": name, "seconds": seconds}).rowcount:
        return 0
    return max(float(connection.execute(text(_WAIT), {"name": name}).scalar_one()), 0.001)


def hold(connection: Connection, name: str, seconds: float) -> None:
    connection.execute(text(_HOLD), {"name": name, "seconds": seconds})


def add_usage(connection: Connection, run_id: int, usage: Mapping[str, int]) -> None:
    for what, amount in sorted(usage.items()):
        connection.execute(text(_ADD_USAGE), {"run_id": run_id, "what": what, "amount": amount})
