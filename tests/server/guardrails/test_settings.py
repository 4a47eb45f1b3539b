import pytest

from arc_server.config import GuardrailSettings
from arc_server.frontends import cli
from arc_server.guardrails.policy import Guardrails

SWITCHES = ["BLOCK_READS", "READ_ONLY", "ALLOW_SCRIPTS", "PROTECT_SECRETS"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALLOWED_ORIGINS", "example.com,exa mple.com"),
        ("BLOCKED_ORIGINS", "https://bank.test/login"),
        *((switch, "ture") for switch in SWITCHES),
        ("AUDIT_LOG", "{tmp}/missing/audit.jsonl"),
        ("AUDIT_LOG", "{tmp}"),
        ("AUDIT_LOG", "~no-such-user/audit.jsonl"),
    ],
)
def test_a_bad_value_stops_the_server_and_names_its_variable(
    name, value, monkeypatch, tmp_path, capsys
):
    monkeypatch.setenv("ARC_MCP_STATE_DIR", str(tmp_path))
    monkeypatch.setenv(f"ARC_MCP_{name}", value.format(tmp=tmp_path))

    for flags in ([], ["--version"], ["-h"], ["--check-cdp"]):
        assert cli.main(flags) == 1
        assert f"ARC_MCP_{name}: " in capsys.readouterr().err
    assert cli.main(["pause"]) == 0


def test_values_are_read_as_meant(monkeypatch, tmp_path):
    monkeypatch.setenv("ARC_MCP_ALLOWED_ORIGINS", " Example.COM , https://a.test/ ,")
    monkeypatch.setenv("ARC_MCP_READ_ONLY", " Yes ")
    monkeypatch.setenv("ARC_MCP_ALLOW_SCRIPTS", "OFF")
    monkeypatch.setenv("ARC_MCP_BLOCK_READS", "")

    status = Guardrails(GuardrailSettings.load(), tmp_path).status()

    assert status.allowed_origins == ["example.com", "https://a.test"]
    assert (status.read_only, status.allow_scripts, status.block_reads) == (True, False, False)
