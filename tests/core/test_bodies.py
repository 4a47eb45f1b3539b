import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.bodies import is_restricted, is_text, mask

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl"


@pytest.mark.parametrize(
    "body",
    [
        '{"access_token": "hush"}',
        '{"a": {"apiKey":"hu\\"hush"}}',
        '{"tokens": ["hush", "hush"]}',
        '{"inner": "{\\"password\\":\\"hush\\"}"}',
        "user=ada&client_secret=hush&x=1",
        "const csrf = 'two hush words';",
        "Authorization: Bearer hush",
        "<sessionId>hush</sessionId>",
        '<input value="hush" type=hidden>',
        '<meta name="csrf-token" content="hush">',
        "-----BEGIN RSA PRIVATE KEY-----\nhush\n-----END RSA PRIVATE KEY-----",
        f"see {JWT}hush",
        "ghp_" + "hush" * 9,
        "id 9f86d081884c7d659a2feaa0c55ad015hush",
    ],
)
def test_what_is_named_or_shaped_like_a_credential_is_masked(body):
    masked, count = mask(body)

    assert "hush" not in masked
    assert count == 1


@pytest.mark.parametrize(
    "body",
    [
        '{"id": "123e4567-e89b-42d3-a456-426614174000", "author": "Ada", "token": null}',
        '{"slug": "how-to-make-bread-in-12-easy-steps-at-home", "keyboard": "uk", "n": 3}',
        '<input name="q" value="bread"> Your session has ended.',
    ],
)
def test_ordinary_data_is_left_alone(body):
    assert mask(body) == (body, 0)


@given(st.one_of(st.text(min_size=1), st.integers(), st.lists(st.just("x"), min_size=1)))
def test_json_stays_json(secret):
    masked, _ = mask(json.dumps({"before": 1, "password": secret, "after": 2}))

    assert json.loads(masked) == {"before": 1, "password": "[redacted]", "after": 2}


def test_banks_wallets_and_password_managers_are_restricted():
    hosts = ["secure.chase.com", "vault.bitwarden.com", "www.usbank.com", "acme.bank", "paypal.com"]

    assert all(map(is_restricted, hosts))
    assert not any(map(is_restricted, ["purchase.com", "google.com", "banksy.test", "127.0.0.1"]))


def test_text_is_told_by_its_type():
    assert all(map(is_text, ["text/html", "application/ld+json", "Application/JSON; charset=x"]))
    assert not any(map(is_text, ["image/png", "application/octet-stream", "application/pdf", ""]))
