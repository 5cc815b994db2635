"""Finds an encoder's files, in a folder or at Hugging Face."""

from fnmatch import fnmatch
from pathlib import Path

from wsdbatch.errors import DownloadError, UsageError

# Of a repository, only these are fetched: it may hold the same weights in five formats.
_NEEDED = (
    *("config.json", "model*.safetensors*"),
    *("tokenizer*", "*tokens*.json", "vocab.*", "merges.txt", "*.model"),
)


def encoder_files(name: str) -> list[Path]:
    folder = Path(name) if Path(name).is_absolute() else _downloaded(name)
    listed = sorted(folder.iterdir()) if folder.is_dir() else []
    files = [f for f in listed if f.is_file() and any(fnmatch(f.name, kind) for kind in _NEEDED)]
    if not any(file.suffix == ".safetensors" for file in files):
        raise UsageError(f"{name} has no model.safetensors, which `save_pretrained` writes")
    return files


def _downloaded(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=list(_NEEDED)))
    except Exception as error:  # they come from its own code, and from its HTTP library
        cause = str(error).partition("\n")[0]
        raise DownloadError(
            f"{name!r} is no folder, nor could Hugging Face give it: {cause}"
        ) from None
