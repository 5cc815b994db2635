"""Add encoders with their vectors, text that has no gold senses, and a cache for pairs of words."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# PostgreSQL's compression is slow, and gains little on numbers.
UNCOMPRESSED = [
    ("build_parts", "content"),
    ("encoder_files", "content"),
    ("models", "arrays"),
    ("similarity_rows", "others"),
    ("similarity_rows", "scores"),
    ("space_rows", "dimensions"),
    ("space_rows", "weights"),
    ("word_similarities", "scores"),
]


def _create_owned(table: str, owner: str, keys: dict[str, Any], **others: Any) -> None:
    owned = sa.ForeignKey("resources.id", ondelete="CASCADE")
    op.create_table(
        table,
        sa.Column(owner, sa.Integer, owned, primary_key=True),
        *(sa.Column(name, kind, primary_key=True) for name, kind in keys.items()),
        *(sa.Column(name, kind, nullable=False) for name, kind in others.items()),
    )


def upgrade() -> None:
    number, text, binary = sa.Integer, sa.Text, sa.LargeBinary
    _create_owned(
        "places",
        "dataset_id",
        {"instance": number},
        document=text,
        start=number,
        stop=number,
        text=text,
    )
    _create_owned("encoder_files", "encoder_id", {"name": text, "part": number}, content=binary)
    _create_owned("encodings", "encoder_id", {"key": binary}, vector=binary)
    op.create_table(
        "word_similarities",
        sa.Column("measure", text, nullable=False),
        sa.Column("key", binary, nullable=False, index=True),
        sa.Column("words", text, nullable=False),
        sa.Column("scores", binary, nullable=False),
        prefixes=["UNLOGGED"],
    )
    for table, column in UNCOMPRESSED:
        op.execute(f"alter table {table} alter {column} set storage external")
    op.alter_column("instances", "gold_is_first", nullable=True)
    for column in "credit", "coarse_credit", "mixed_credit":
        op.alter_column("answers", column, nullable=True)
