"""Finds an encoder's files, in a folder or at Hugging Face."""

from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from wsdbatch.common.progress import has_terminal, notice
from wsdbatch.errors import DownloadError, UsageError, WsdError

# Of a repository, only these are fetched: it may hold the same weights in five formats.
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_NEEDED = (
    *("config.json", "model*.safetensors*"),
    *("tokenizer*", "*tokens*.json", "merges.txt", *_VOCABULARIES),
)


def encoder_files(name: str) -> list[Path]:
    """The network is asked only for a model that this machine does not have whole."""
    if Path(name).is_absolute():
        return _files_in(Path(name), name)
    with suppress(WsdError):
        return _files_in(_downloaded(name, local_files_only=True), name)
    return _files_in(_downloaded(name, local_files_only=False), name)


def _files_in(folder: Path, name: str) -> list[Path]:
    listed = sorted(folder.iterdir()) if folder.is_dir() else []
    files = [path for path in listed if path.is_file() and _matches(path, _NEEDED)]
    if not any(file.suffix == ".safetensors" for file in files):
        raise UsageError(f"{name} has no model.safetensors, which `save_pretrained` writes")
    if not any(_matches(file, _VOCABULARIES) for file in files):
        raise UsageError(f"{name} has no tokenizer; its `save_pretrained` writes tokenizer.json")
    return files


def _matches(path: Path, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(path.name, pattern) for pattern in patterns)


def _downloaded(name: str, local_files_only: bool) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not local_files_only:
        notice(f"Downloading {name}")
    if not has_terminal():
        disable_progress_bars()
    try:
        return Path(
            snapshot_download(name, allow_patterns=list(_NEEDED), local_files_only=local_files_only)
        )
    except Exception as error:  # they come from its own code, and from its HTTP library
        cause = str(error).partition("\n")[0]
        raise DownloadError(
            f"{name!r} is no folder, nor could Hugging Face give it: {cause}"
        ) from None
