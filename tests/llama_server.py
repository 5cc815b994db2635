"""llama.cpp's real server, with a small chat model."""

import json
import socket
import subprocess
from contextlib import contextmanager
from urllib.request import urlopen

from support import eventually, fetched, unavailable

from wsdbatch.encoders import extra
from wsdbatch.services.programs import conda_programs

SMALL_CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GGUF_NAMES = {"num_hidden_layers": "block_count", "hidden_size": "embedding_length"}
GGUF_NAMES |= {"intermediate_size": "feed_forward_length", "num_attention_heads": "head_count"}
GGUF_NAMES |= {"num_key_value_heads": "head_count_kv", "rms_norm_eps": "layer_norm_rms_eps"}
GGUF_NAMES |= {"rope_theta": "rope_freq_base", "max_position_embeddings": "context_length"}


@contextmanager
def llama_server(folder, key):
    """Gives its address."""
    programs = fetched(
        lambda: conda_programs("llama.cpp", "llama.cpp", ["llama.cpp * cpu*"]), "llama.cpp"
    )
    _write_gguf(model := folder / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["-m", model, "--host", "127.0.0.1", "--port", port, "--api-key", key, "-t", 1]
    command = list(map(str, [programs / "llama-server", *options]))

    def is_ready():
        try:
            return urlopen(f"http://127.0.0.1:{port}/health").status == 200
        except OSError:
            assert server.poll() is None, (folder / "log").read_text()[-1000:]

    with (folder / "log").open("w") as log, subprocess.Popen(command, stderr=log) as server:
        try:
            eventually(is_ready)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _write_gguf(path):
    """llama.cpp reads only its own format."""
    if problem := extra.missing():
        unavailable(problem)
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors.torch import load_file

    source = type(path)(snapshot_download(SMALL_CHAT_MODEL, allow_patterns=["*.json", "model.*"]))
    config, tokenizer, chat = (
        json.loads((source / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(path, "llama")
    for theirs, name in GGUF_NAMES.items():
        getattr(writer, f"add_{name}")(config[theirs])
    vocabulary, special = tokenizer["model"]["vocab"], len(tokenizer["added_tokens"])
    kinds = [gguf.TokenType.CONTROL] * special + [gguf.TokenType.NORMAL] * len(vocabulary)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types(kinds[: len(vocabulary)])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in load_file(source / "model.safetensors").items():
        array = tensor.float().numpy()
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # it pairs rotated rows otherwise
            array = (
                array.reshape(-1, 2, head // 2, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
            )
        array = array.astype("float16") if array.ndim > 1 else array
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), array)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
