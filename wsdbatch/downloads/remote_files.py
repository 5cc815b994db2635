"""Files from the mirror or the network, checked by SHA-256."""

import tomllib
from pathlib import Path

from wsdbatch.common import settings
from wsdbatch.common.checksums import file_checksum
from wsdbatch.common.progress import has_terminal, notice
from wsdbatch.errors import DownloadError, WsdError


def fetch(*copies: str) -> Path:
    """A file that `remotes.toml` lists; of several copies, the first that can be had."""
    remotes = tomllib.loads(Path(__file__).with_name("remotes.toml").read_text())
    cache, mirror = settings.cache() / "downloads", settings.mirror()
    for name in copies:
        sha256 = remotes[name]["sha256"]
        if mirror and (path := mirror / name).is_file():
            if file_checksum(path) != sha256:
                raise WsdError(f"{path} is not the expected file: its SHA-256 must be {sha256}")
            return path
    error = DownloadError(f"{copies[0]} is read only from the folder that WSDBATCH_MIRROR names")
    for name in sorted(copies, key=lambda name: not (cache / name).is_file()):
        if url := remotes[name].get("url"):
            try:
                return download(url, remotes[name]["sha256"], cache / name)
            except DownloadError as failure:
                error = DownloadError(f"{failure}; WSDBATCH_MIRROR can name a folder with {name}")
    raise error


def download(url: str, sha256: str | None, path: Path) -> Path:
    """The file takes its name only once it is whole and checked."""
    if path.is_file() and file_checksum(path) == sha256:
        return path
    import pooch

    pooch.get_logger().setLevel("WARNING")
    notice(f"Downloading {url}")
    path.parent.mkdir(parents=True, exist_ok=True)
    downloader = pooch.HTTPDownloader(progressbar=has_terminal(), timeout=60)
    try:
        pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).split(":")[0][:200]
        raise DownloadError(f"could not download {url} ({cause})") from None
    return path
