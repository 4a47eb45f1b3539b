import os
import subprocess

import pytest

from tests.support.agent import SERVER


@pytest.mark.parametrize(
    ("words", "unbuffered"), [(["--help"], "1"), (["--version"], ""), (["secret", "--help"], "")]
)
def test_a_command_whose_reader_has_gone_ends_quietly(environ, words, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    environ["PYTHONUNBUFFERED"] = unbuffered

    with os.fdopen(writer, "wb") as pipe:
        ended = subprocess.run([SERVER, *words], stdout=pipe, stderr=subprocess.PIPE, check=False)

    assert (ended.returncode, ended.stderr) == (141, b"")
