import io
import tomllib

import pytest

from arc_server.config import Config, ConfigurationError
from arc_server.frontends.cli import main
from arc_server.guardrails.policy import Guardrails
from tests.support.secrets import PASSWORD, memory_keychain, secrets_file

ADD = ("add", "shop", "--origin", "https://Shop.example/")


@pytest.fixture
def secret(monkeypatch, capsys):
    def run(*words, typed=PASSWORD + "\r\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status, printed = main(["secret", *words]), "".join(capsys.readouterr())
        assert PASSWORD not in printed
        return status, printed

    return run


async def test_the_keychain_holds_the_value_and_the_origin_that_counts(secret, tmp_path):
    names = tmp_path / "state/secrets/names.json"
    with memory_keychain() as keychain:
        assert secret(*ADD)[0] == 0
        assert secret("list") == (0, "shop  https://shop.example\n")
        assert "Tr0ub" not in names.read_text()
        names.write_text(names.read_text().replace("shop.example", "other.example"))

        kept = await Guardrails(Config.load()).secrets.get("shop")
        assert (kept.value, kept.origin) == (PASSWORD, "https://shop.example")

        assert (secret("remove", "shop")[0], secret("remove", "shop")[0]) == (0, 1)
        assert not keychain.items and "no secret" in secret("list")[1]


def test_with_no_keychain_it_names_the_file(secret):
    status, printed = secret(*ADD)

    assert status == 1 and "ARC_MCP_SECRETS_FILE" in printed


def test_the_file_is_made_owner_only_and_keeps_its_comments(secret, environ, tmp_path):
    environ["ARC_MCP_SECRETS_FILE"] = str(path := tmp_path / "new/secrets.toml")
    assert secret(*ADD)[0] == 0
    path.write_text(f"\ufeff# Mine\n{path.read_text()}", newline="\r\n")
    assert secret("add", "mail.example", "--origin", "*.mail.example", typed="x")[0] == 0
    assert secret("remove", "mail.example")[0] == 0

    assert path.stat().st_mode & 0o777 == 0o600 and "# Mine" in path.read_text()
    shop = {"origin": "https://shop.example", "value": PASSWORD}
    assert tomllib.loads(path.read_text()) == {"shop": shop}


@pytest.mark.parametrize(
    ("name", "origin", "typed", "cause"),
    [
        ("my shop", "shop.example", "x", "name"),
        ("shop", "https:", "x", "origin"),
        ("shop", "shop.example/login", "x", "no path"),
        ("shop", "shop.example", "\n", "needs a value"),
        pytest.param("shop", "shop.example", "x" * 10_001, "over 10000", id="too long"),
    ],
)
def test_what_cannot_be_used_is_not_kept(secret, name, origin, typed, cause):
    with memory_keychain() as keychain:
        status, printed = secret("add", name, "--origin", origin, typed=typed)

    assert status == 1 and cause in printed and not keychain.items


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [
        ('[a]\norigin = "a.example"\nvalue = "hunter2"', 0o644, "chmod 600"),
        ('[a]\norigin = "a.example"\nvalue = hunter2', 0o600, "Line 3"),
        ('[a]\norigin = "a.example"\nvalue = 4711', 0o600, "in quotes"),
        ('[a]\nvalue = "hunter2"', 0o600, "needs an origin"),
        ('[a.example]\norigin = "a.example"\nvalue = "hunter2"', 0o600, "with a dot"),
    ],
)
def test_a_bad_file_stops_the_server_and_is_not_quoted(tmp_path, text, mode, cause):
    (path := secrets_file(tmp_path)).write_text(text)
    path.chmod(mode)

    with pytest.raises(ConfigurationError, match=f"ARC_MCP_SECRETS_FILE.*{cause}") as raised:
        Guardrails(Config(secrets_file=path))

    assert "hunter2" not in str(raised.value)
