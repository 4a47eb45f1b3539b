import pytest

from arc_server.config import GuardrailSettings
from arc_server.guardrails.policy import Guardrails
from arc_server.guardrails.refusals import SensitiveFile


@pytest.fixture
def guardrails(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for folder in (".ssh", "dotfiles/aws", "state"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "shortcut").symlink_to(tmp_path / ".ssh")
    (tmp_path / ".aws").symlink_to(tmp_path / "dotfiles/aws")
    return Guardrails(GuardrailSettings(audit_log=tmp_path / "audit.jsonl"), tmp_path / "state")


@pytest.mark.parametrize(
    "path",
    [
        *(".ssh", ".ssh/id", ".SSH/id", "state/../.ssh/id", "shortcut/id", "dotfiles/aws/config"),
        *("Library/Application Support/Arc/User Data/Cookies", "app/.env", "app/.ENV.local"),
        *("state/default.json", "audit.jsonl", "a\0b"),
    ],
)
def test_a_sensitive_path_is_refused_as_a_file_and_as_a_url(guardrails, tmp_path, path):
    url = (tmp_path / path).as_uri()
    with pytest.raises(SensitiveFile):
        guardrails.require_file(tmp_path / path)
    for spelling in (
        url,
        f"view-source:{url}?a#b",
        url.replace("file://", "FILE://localhost").replace("s", "%73"),
        url.replace("file:///", "file:////"),
        url.replace("/", "\\"),
    ):
        with pytest.raises(SensitiveFile):
            guardrails.require_destination(spelling)
        assert guardrails.refusal(spelling, changes=False)


@pytest.mark.parametrize("path", [".sshd/a", "statement.pdf", "app/env", "app/.environment"])
def test_a_path_that_only_looks_alike_is_allowed(guardrails, tmp_path, path):
    assert guardrails.refusal((tmp_path / path).as_uri(), changes=True) is None
