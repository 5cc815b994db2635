"""Makes the checkout's `workers/` importable as `wsdbatch.workers`, where the wheel puts it."""

from pathlib import Path

__path__ = [str(Path(__file__).parent.parent / "workers")]
