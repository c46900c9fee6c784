import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sounds import CHECKOUT, PIECE

import tonica


def test_the_package_is_installed_with_its_types():
    folder = Path(tonica.__file__).parent
    assert CHECKOUT / "crates" not in folder.parents
    assert (folder / "py.typed").exists()


def test_every_name_is_there_on_first_use():
    for code in ("from tonica import *; detect, mirex", "import tonica; assert 'cqt' in dir(tonica)"):
        subprocess.run([sys.executable, "-c", code], check=True)
    with pytest.raises(AttributeError, match="no attribute 'key'"):
        _ = tonica.key


def test_every_function_and_class_has_a_docstring():
    for module in (tonica, tonica.mirex):
        for name in module.__all__:
            assert inspect.getdoc(getattr(module, name)), name


def test_a_type_checker_sees_the_types(tmp_path):
    (tmp_path / "use.py").write_text(
        "import tonica\nreveal_type(tonica.detect('a.mp3').segments[0].key.camelot)"
    )
    found = subprocess.check_output(
        [sys.executable, "-m", "mypy", "--strict", "use.py"], cwd=tmp_path, text=True
    )
    assert re.search(r'Revealed type is "(builtins\.)?str"', found)


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    (tmp_path / "Music").mkdir()
    for name in ("song.ogg", "Music/song.ogg"):
        (tmp_path / name).symlink_to(PIECE)
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs" / "python.md").read_text(), re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)
    assert str(names["estimate"].key) == "A minor"
