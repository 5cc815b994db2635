"""The optional packages that encoders need. Nothing here imports them unless it must."""

from importlib.util import find_spec

NUMBER_FORMATS = ("bfloat16", "float32", "int8")
AUTO = "auto"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGEST_INT8_COST = 0.003  # in F1


def missing() -> str | None:
    """What to tell a user who lacks them."""
    if all(map(find_spec, ["torch", "transformers", "onnx", "onnxruntime"])):
        return None
    return (
        "it needs PyTorch, Transformers and ONNX Runtime; in wsdbatch's folder, "
        'run `make neural` or `pip install ".[neural]"`'
    )


def has_gpu() -> bool:
    import torch

    return bool(torch.cuda.is_available())


def floating_format() -> str:
    """bfloat16 is some three times faster with hardware for it, and far slower without."""
    import torch

    if has_gpu():
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = any(map(torch.cpu.get_capabilities().get, ["avx512_bf16", "amx_bf16"]))
    return "bfloat16" if is_native else "float32"


def int8_is_safe(int8_cost: float | None) -> bool:
    """A cost that has not been measured is taken to be too high."""
    return int8_cost is not None and int8_cost < LARGEST_INT8_COST


def fastest_format(int8_cost: float | None = None) -> str:
    """On this machine. On a processor int8 is the fastest, and a GPU has no need of it."""
    return "int8" if int8_is_safe(int8_cost) and not has_gpu() else floating_format()
