"""The plain installation, which has none of the optional packages that the other tests have."""

import os
import subprocess
import sys

import pytest

OPTIONAL = "torch transformers tokenizers safetensors huggingface_hub onnx onnxruntime spacy pandas"
HIDING = f"""
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *more: None if name in {OPTIONAL.split()} else find(name, *more)
"""
BANK = "bank%1:14:00::"


@pytest.fixture
def python(own_wsd, write):
    """Runs Python with those packages hidden, from the workers that it starts too."""
    site = write("site/sitecustomize.py", HIDING).parent
    environment = os.environ | own_wsd.environment | {"PYTHONPATH": str(site)}

    def run(*arguments, status=0):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, cwd=site)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    assert "ModuleNotFoundError" in run("-c", "import tokenizers", status=1)
    return run


def test_all_but_the_neural_methods_work(python, write):
    def wsdbatch(*arguments, status=0):
        return python("-m", "wsdbatch", *arguments, status=status)

    text = "The bank lends money"
    assert {"gloss:", "tagger:", "llm:"} <= set(wsdbatch("methods").split())
    assert BANK in wsdbatch("disambiguate", text)
    assert BANK in wsdbatch("tag", write("story.txt", text))
    assert " done " in wsdbatch("submit", "semcor-sample", "lesk", "--pos", "r", "--wait")
    assert "Wrote" in wsdbatch("report", 3, "-o", "report.html")
    assert BANK in python("-c", f"from wsdbatch import api; print(list(api.tag([{text!r}])))")
    for method in "gloss", "encoder", "tagger":
        assert "make neural" in wsdbatch("submit", "semeval2007", method, status=1)
    for method in "gloss", "tagger":
        assert "make neural" in wsdbatch("disambiguate", text, "--method", method, status=1)


def test_with_the_extra_pytorch_is_still_not_imported_until_it_is_needed(lexicon):
    for arguments in ["methods"], ["disambiguate", "The bank lends money"]:
        command = [sys.executable, "-X", "importtime", "-m", "wsdbatch", *arguments]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert "typer" in imports.split()
        assert "torch" not in imports.split()
