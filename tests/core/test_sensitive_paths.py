from pathlib import PurePath

import pytest

from arc_core.sensitive_paths import is_sensitive

FOLDERS = [PurePath("/Users/zoé/.ssh")]


@pytest.mark.parametrize(
    "path",
    [
        "/Users/zoé/.ssh",
        "/users/ZOE\u0301/.SSH/id",
        "/a/.env.local",
        "/a/.zsh_history",
        "/.NETRC",
    ],
)
def test_a_telling_name_or_folder_is_sensitive_however_a_mac_would_spell_it(path):
    assert is_sensitive(PurePath(path), FOLDERS)


@pytest.mark.parametrize("path", ["/Users/zoé/.ssh-notes/id", "/app/.environment", "/app/my.env"])
def test_a_name_that_only_looks_alike_is_not(path):
    assert not is_sensitive(PurePath(path), FOLDERS)
