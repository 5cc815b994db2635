from importlib import import_module

from wsdbatch.methods.source_files import source_files


def test_a_plugin_is_signed_with_the_files_beside_it_that_it_imports(write, monkeypatch, tmp_path):
    write("my_method.py", "import json, my_helper")
    write("my_helper.py", "def later():\n    from my_tools.deep import it")
    for name in "my_tools/__init__.py", "my_tools/deep.py", "notes.py":
        write(name, "")
    monkeypatch.syspath_prepend(tmp_path)
    import_module("my_method")
    names = [str(file.relative_to(tmp_path)) for file in source_files("my_method")]
    assert names == ["my_method.py", "my_helper.py", "my_tools/__init__.py", "my_tools/deep.py"]
