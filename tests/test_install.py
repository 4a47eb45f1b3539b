"""scripts/install, with stand-ins for Python that stop it before it installs anything."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
STAND_IN = """#!/bin/sh
[ "$1" = -c ] && exec {python} -S -c "import sys; sys.version_info = (3, {minor}, 0); $2"
echo "chose {name}" >&2
exit 1
"""


@pytest.mark.parametrize(
    ("minors", "environ", "said"),
    [
        ({"python3": 9, "python3.12": 12}, {}, "chose python3.12"),
        ({"python3": 15, "python3.14": 14}, {}, "chose python3.14"),
        ({"python3": 15}, {}, "chose python3\n"),
        ({"python3": 12, "mine": 15}, {"PYTHON": "mine"}, "chose mine"),
        ({"python3": 12, "mine": 9}, {"PYTHON": "mine"}, "PYTHON is mine"),
        ({"python3": 9}, {}, "3.11 or later is needed"),
    ],
)
def test_it_prefers_a_python_that_needs_no_compiler(tmp_path, minors, environ, said):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for file in ("pyproject.toml", "constraints.txt"):
        (tmp_path / file).touch()
    for program in ("bash", "cat", "cksum", "dirname"):
        (tmp_path / program).symlink_to(shutil.which(program))
    for name, minor in minors.items():
        script = STAND_IN.format(python=shlex.quote(sys.executable), minor=minor, name=name)
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)

    command, environ = [tmp_path / "scripts/install"], {"PATH": str(tmp_path), **environ}
    done = subprocess.run(command, env=environ, capture_output=True, text=True, timeout=60)

    assert said in done.stderr
