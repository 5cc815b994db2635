"""PostgreSQL and Valkey from conda-forge."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from wsdbatch.common import settings
from wsdbatch.common.progress import has_terminal, notice
from wsdbatch.errors import DownloadError

# Another major version of PostgreSQL would refuse the data folder.
PACKAGES = ("postgresql 17.*", "valkey-server")


def program(name: str) -> Path:
    """A program's path. They are installed on first use."""
    return conda_programs("postgresql17-valkey", "PostgreSQL and Valkey", PACKAGES) / name


def conda_programs(folder: str, title: str, packages: Sequence[str]) -> Path:
    """The folder of some packages' programs, in the cache."""
    prefix = settings.cache() / folder
    installed = prefix / "installed"
    if not installed.exists():
        mask = os.umask(0o022)  # `nobody` must be able to run what root installs
        try:
            prefix.mkdir(parents=True, exist_ok=True)
            with FileLock(prefix.with_suffix(".lock")):
                if not installed.exists():
                    asyncio.run(_install(prefix, title, packages))
                    installed.touch()
        finally:
            os.umask(mask)
    return prefix / "bin"


async def _install(prefix: Path, title: str, packages: Sequence[str]) -> None:
    import rattler

    notice(f"Installing {title} from conda-forge, once")
    with TemporaryDirectory(dir=prefix.parent, prefix=".") as scratch:
        try:
            records = await rattler.solve(
                ["conda-forge"],
                packages,
                gateway=rattler.Gateway(cache_dir=Path(scratch, "index")),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            await rattler.install(
                records, prefix, cache_dir=Path(scratch, "packages"), show_progress=has_terminal()
            )
        except Exception as error:  # rattler's errors have no base class of their own
            raise DownloadError(f"could not install {title}: {error}") from None
