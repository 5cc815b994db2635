"""The first views. Every upgrade ends by putting those of `store/views.py` in place."""

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    pass
