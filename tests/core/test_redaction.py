import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.redaction import redact_headers, redact_url, redact_urls_in, without_passwords


@pytest.mark.parametrize(
    ("url", "bare", "with_query"),
    [
        ("https://a.test/p?k=1#f", "https://a.test/p", "https://a.test/p?k=1"),
        ("https://me:pw@a.test/x@y", "https://a.test/x@y", "https://a.test/x@y"),
        ("https://a.test/#/route?k=1", "https://a.test/", "https://a.test/"),
        (
            "https://a.test/p;jsessionid=7/q",
            "https://a.test/p/q",
            "https://a.test/p;jsessionid=7/q",
        ),
        ("../next?code=1", "../next", "../next?code=1"),
        ("DATA:text/plain,secret", "data:…", "data:…"),
        ("blob:https://a.test/1234", "blob:…", "blob:…"),
    ],
)
def test_a_url_loses_what_may_be_a_credential(url, bare, with_query):
    assert redact_url(url) == bare
    assert redact_url(url, include_query=True) == with_query


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("at f (https://a.test/a.js?v=9:10:5)", "at f (https://a.test/a.js:10:5)"),
        ("fetch at 'https://a.test/x?t=1' failed", "fetch at 'https://a.test/x' failed"),
        ("GET /api/me?token=1 gave 500", "GET /api/me gave 500"),
        ("see api.a.test/v1?key=1 or api/v1?key=2", "see api.a.test/v1 or api/v1"),
        ("url=a.test:81?key=1; x?y=1", "url=a.test:81; x?y=1"),
        # The browser cuts the middle out of a long string in an object, question mark and all.
        (
            '{u: "https://a.test/aa…bb&t=1", p: "/a/a…b&t=1"}',
            '{u: "https://a.test/aa…", p: "/a/a…"}',
        ),
        ("wss://a.test/s?k=1, then /why? and 1/2?x=3", "wss://a.test/s, then /why? and 1/2?x=3"),
    ],
)
def test_urls_in_a_message_are_redacted_and_the_rest_is_kept(text, shown):
    assert redact_urls_in(text) == shown


def test_secret_headers_are_hidden_and_the_others_lose_their_queries():
    secret = ["Cookie", "Set-Cookie", "Proxy-Authorization", "X-Api-Key", "X-Auth-User", "X-CSRF"]
    headers = dict.fromkeys(secret, "hush") | {
        "Referer": "https://a.test/?t=hush",
        "Location": "next?hush",
        "Link": "</2?t=hush>; rel=next",
        "Refresh": "0; url=/in?t=hush",
        "Accept": "*/*",
        "X-User-Auth": "hush",
        "X-OTP": "hush",
        "Sec-WebSocket-Protocol": "v1, hush",
        "X-Caller": "Bearer hush",
        "X-Identity": "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.hush",
        ":authority": "a.test",
    }

    shown = redact_headers(headers)

    assert "hush" not in str(shown)
    assert shown[":authority"] == "a.test"
    assert (shown["cookie"], shown["link"], shown["accept"]) == (
        "[redacted]",
        "</2>; rel=next",
        "*/*",
    )
    assert redact_headers(headers, include_query=True)["location"] == "next?hush"


@given(st.text(), st.text(), st.sampled_from(["?t={}", "#{}", "?a=1&b={}&c", "?x='{}'y"]))
def test_no_text_around_a_url_lets_its_query_through(before, after, tail):
    text = f"{before} https://a.test/p{tail.format('Zq8hushZq8')} {after}"

    assert "Zq8hushZq8" not in redact_urls_in(text)


def test_a_password_that_a_form_put_in_the_address_is_hidden_and_the_rest_kept():
    assert without_passwords("/in?user=ada&password=hush") == "/in?user=ada&password=[redacted]"
    assert without_passwords("/password=reset") == "/password=reset"


JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJodXNoIn0.hush-_x"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("/cb?code=hush1&state=7", "/cb?code=[redacted]&state=7"),
        ("/cb#access_token=hush&expires_in=9", "/cb#access_token=[redacted]&expires_in=9"),
        ("/#/cb?id_token=hush", "/#/cb?id_token=[redacted]"),
        ("/?a=1#refreshToken=hush", "/?a=1#refreshToken=[redacted]"),
        ("/in?user%5Bpassword%5D=hush", "/in?user%5Bpassword%5D=[redacted]"),
        ("a.test/in?password=two words&b=1", "a.test/in?password=[redacted]&b=1"),
        (f"/?t={JWT}", "/?t=[redacted]"),
        ("/in?next=%2Fcb%3Fcode%3Dhush1&b=1", "/in?next=[redacted]&b=1"),
        ("/in?next=/cb?code=hush1", "/in?next=[redacted]"),
    ],
)
def test_the_code_and_the_tokens_of_a_sign_in_are_hidden(url, shown):
    assert without_passwords(url) == shown == without_passwords(shown)


@pytest.mark.parametrize(
    "url",
    ["/?code=DE", "/?zip_code=10115&page_token=abcd", "/a&code=12345", "/?q=code#code", "/?code="],
)
def test_an_address_with_no_secret_is_kept(url):
    assert without_passwords(url) == url


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (f"signed in with {JWT}.", "signed in with [redacted]."),
        ('{t: "eyJhbGciOiJIUzI1NiJ9.eyJz…hush"}', '{t: "[redacted]"}'),
        (f"session_{JWT}", "session_[redacted]"),
        ("Authorization: Bearer hush.a/b+c==", "Authorization: Bearer [redacted]"),
        ('{"authorization":"bearer hushhush"}', '{"authorization":"bearer [redacted]"}'),
        ("Bearer token-hush", "Bearer [redacted]"),
        ('{Authorization: "Basic aHVzaA=="}', '{Authorization: "Basic [redacted]"}'),
        ('{accessToken: "hush it", n: 1}', '{accessToken: "[redacted]", n: 1}'),
        (r"{\"password\":\"hush\"}", r"{\"password\":\"[redacted]\"}"),
        ("api_key=hush123 sent", "api_key=[redacted] sent"),
    ],
)
def test_tokens_in_a_line_of_a_log_are_hidden(line, shown):
    assert redact_urls_in(line) == shown


@pytest.mark.parametrize(
    "line",
    ["Bearer token missing", "Bearer undefined", "Unexpected token: }", "password: required"],
)
def test_a_line_that_only_speaks_of_tokens_is_kept(line):
    assert redact_urls_in(line) == line
