"""What comes with the package: the types, the example and the manual's code."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import ruleplay


def test_the_stub_has_all_of_the_native_half():
    package = Path(ruleplay.__file__).parent
    stub = (package / "_native.pyi").read_text()
    assert (package / "py.typed").exists()
    classes = [it for it in vars(ruleplay._native).values() if isinstance(it, type)]
    names = {name for it in [ruleplay._native, *classes] for name in vars(it) if name[0] != "_"}
    assert names == set(re.findall(r"^(?:    )?(?:def |class )?([A-Za-z]\w*)[(:]", stub, re.M))


def test_the_example_learns_to_beat_random(root):
    line = [sys.executable, root / "python/examples/learn.py", "--rounds=40"]
    printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    assert float(re.search(r"Policy wins .* ([\d.]+)%", printed)[1]) > 85


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/researchers/{it}.md" for it in ("python", "environments", "openspiel"))],
)
def test_the_code_of_the_manual_runs(root, page, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.S)
    assert blocks
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)
