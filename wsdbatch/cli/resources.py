"""Listing and removing, which are alike for every kind of resource."""

import typer

from wsdbatch.cli.options import Name
from wsdbatch.cli.output import Format, FormatOption, show_dicts

COLUMNS = {
    "inventory": ["language", "words", "senses", "has"],
    "dataset": ["instances", "words", "unreachable_keys", "unreachable_instances"],
    "thesaurus": ["words", "pairs"],
    "graph": ["edges", "inventory"],
    "space": ["words", "dimensions", "cells", "recipe"],
}


def show_resources(kind: str, form: Format, only: str | None = None) -> None:
    from wsdbatch.catalogue.loading import described
    from wsdbatch.services.connection import connect

    rows = [
        row for row in described(connect().engine, kind) if not only or row["name"] == only.lower()
    ]
    checksum = [] if form is Format.TABLE else ["checksum"]
    show_dicts(["name", "state", *COLUMNS[kind], *checksum], rows, form)


def add_list_and_remove(commands: typer.Typer, kind: str) -> None:
    @commands.command("list")
    def list_(form: FormatOption = Format.TABLE) -> None:
        """Show those that are stored, and those that load by name."""
        show_resources(kind, form)

    @commands.command()
    def remove(name: Name) -> None:
        """Delete one that no job needs."""
        from wsdbatch.services.connection import connect
        from wsdbatch.store import resources

        with connect().engine.begin() as connection:
            resources.remove(connection, kind, name)
