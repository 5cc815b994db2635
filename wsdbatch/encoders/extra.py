"""The optional packages that encoders need. Nothing here imports them unless it must."""

from importlib.util import find_spec

NUMBER_FORMATS = ("bfloat16", "float32")


def missing() -> str | None:
    """What to tell a user who lacks them."""
    if all(map(find_spec, ["torch", "transformers"])):
        return None
    return (
        "it needs PyTorch and Transformers; in wsdbatch's folder, run `make neural` "
        'or `pip install ".[neural]"`'
    )


def fastest_format() -> str:
    """bfloat16 is some three times faster with hardware for it, and far slower without."""
    import torch

    if torch.cuda.is_available():
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = any(map(torch.cpu.get_capabilities().get, ["avx512_bf16", "amx_bf16"]))
    return "bfloat16" if is_native else "float32"
