"""Models that would give meaningless vectors are refused, with the cause."""

import json
import shutil

import numpy as np
import pytest
from support import fetched, unavailable

from wsdbatch.downloads.encoders import encoder_files
from wsdbatch.encoders import extra
from wsdbatch.encoders.spans import whole
from wsdbatch.errors import WsdError

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TOKENS = 30_522
TINY = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


@pytest.fixture
def saved(tmp_path):
    """Saves a tiny model with random weights beside a real tokenizer."""
    if problem := extra.missing():
        unavailable(problem)
    import transformers

    for file in fetched(lambda: encoder_files(MODEL), MODEL):
        if file.name.startswith("tokenizer"):
            shutil.copy(file, tmp_path)

    def save(kind="bert", **settings):
        transformers.set_seed(0)
        config = transformers.AutoConfig.for_model(
            kind, **TINY, **{"vocab_size": TOKENS} | settings
        )
        transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
        return tmp_path

    return save


def load(folder, dtype="float32"):
    from wsdbatch.encoders.network import Network

    return Network(folder, dtype)


def drop_weights(folder, part):
    from safetensors.torch import load_file, save_file

    path = folder / "model.safetensors"
    kept = {name: weight.clone() for name, weight in load_file(path).items() if part not in name}
    path.unlink()
    save_file(kept, path)


def test_a_folder_without_a_tokenizer(saved):
    folder = saved()
    (folder / "tokenizer.json").unlink()
    with pytest.raises(WsdError, match="has no tokenizer"):
        encoder_files(str(folder))
    for _ in range(2):  # with the tokenizer's settings, and without
        with pytest.raises(WsdError, match="vocabulary is missing"):
            load(folder)
        (folder / "tokenizer_config.json").unlink(missing_ok=True)


@pytest.mark.parametrize("size", [28_996, 50_265])
def test_the_tokenizer_of_another_model(saved, size):
    with pytest.raises(WsdError, match=f"30,522 tokens, and the model {size:,}"):
        load(saved(vocab_size=size))


def test_missing_weights(saved):
    drop_weights(folder := saved(), "layer.1.attention.self.query")
    with pytest.raises(WsdError, match=r"lack 2 of its weights, such as encoder\.layer\.1"):
        load(folder)


def test_weights_of_another_shape(saved):
    config = saved() / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"intermediate_size": 8}))
    with pytest.raises(WsdError, match="do not have the shape"):
        load(config.parent)


@pytest.mark.parametrize("dtype", extra.NUMBER_FORMATS)
@pytest.mark.parametrize(("kind", "settings"), [("gpt2", {}), ("bert", {"is_decoder": True})])
def test_a_model_that_cannot_see_later_words(saved, kind, settings, dtype):
    with pytest.raises(WsdError, match="cannot see the words after"):
        load(saved(kind, **settings), dtype)


@pytest.mark.parametrize("dtype", extra.NUMBER_FORMATS)
def test_spare_embeddings_and_a_missing_pooler_do_no_harm(saved, dtype):
    folder, spans = saved(vocab_size=30_592), [whole("a river bank")]
    expected = load(folder, dtype)(spans)
    drop_weights(folder, "pooler")
    assert np.array_equal(load(folder, dtype)(spans), expected)
