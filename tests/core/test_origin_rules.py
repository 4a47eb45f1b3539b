import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.addresses import address_of, origin_of
from arc_core.origin_rules import parse_rules


def forbids(rules, url):
    return any(rule.forbids(address_of(url)) for rule in parse_rules(rules))


@pytest.mark.parametrize(
    ("rules", "url"),
    [
        ("bank.test", "https://bank.test:8443/a"),
        ("bank.test", "https://BANK.test./"),
        ("bank.test", "https://shop.test:secret@bank.test/"),
        ("bank.test", "http://bank.test\\@shop.test/"),
        ("bank.test", "https://ｂａｎｋ。test/"),
        ("bank.test", "https://b%61nk.test/"),
        ("bank.test", "blob:https://bank.test/1234"),
        ("bank.test", "view-source:https://bank.test/"),
        ("bank.test", "filesystem:https://bank.test/temporary/a"),
        ("bank.test", "zoommtg://BANK.test/join"),
        ("bank.test.", "https://bank.test/"),
        ("bücher.test", "https://xn--bcher-kva.test/"),
        ("*.bank.test", "https://a.b.bank.test/"),
        ("127.0.0.1", "http://0x7f.1/"),
        ("127.0.0.1", "http://2130706433./"),
        ("127.0.0.1", "http://[::ffff:7f00:1]/"),
        ("[0:0::1]", "http://[::1]:3000/"),
        ("localhost:3000", "http://localhost:3000/"),
        ("https://bank.test:443", "https://bank.test/"),
        (" shop.test , HTTPS://Bank.Test/ ,", "https://bank.test/"),
        ("file://", "file:///tmp/a"),
        ("about:", ""),
        ("http:", "http://bank.test/"),
        ("blob:", "blob:https://bank.test/1234"),
        ("blob:", "blob:null/1234"),
        ("chrome://settings", "chrome://settings/passwords"),
    ],
)
def test_a_rule_matches_its_origin_however_either_is_spelt(rules, url):
    assert forbids(rules, url)


@pytest.mark.parametrize(
    ("rules", "url"),
    [
        ("bank.test", "https://bank.test.shop.test/"),
        ("bank.test", "https://bank.test@shop.test/"),
        ("bank.test", "https://shop.test/bank.test"),
        ("bank.test", "https://www.bank.test/"),
        ("*.bank.test", "https://bank.test/"),
        ("*.bank.test", "https://mybank.test/"),
        ("localhost:3000", "http://localhost:3001/"),
        ("https://bank.test", "http://bank.test/"),
        ("", "https://bank.test/"),
    ],
)
def test_a_rule_matches_no_look_alike(rules, url):
    assert not forbids(rules, url)


def test_allowing_blobs_does_not_allow_the_blobs_of_every_site():
    (rule,) = parse_rules("blob:")

    assert not rule.matches(address_of("blob:https://bank.test/1234"))


@pytest.mark.parametrize(
    "rules",
    [
        *("*", ",", "*.", "a.*.test", "*bank.test", "bank test", "a.test;b.test", "bank..test"),
        *("bank.test/login", "https://bank.test?a", "me@bank.test", "htps://bank.test", "[::1"),
        *("bank.test:0", "bank.test:65536", "bank.test:http", "localhost:", "*.127.0.0.1"),
        *("1.2.3.4.5", "file:///etc", '"bank.test"'),
    ],
)
def test_a_rule_that_could_not_mean_what_its_writer_meant_is_refused(rules):
    with pytest.raises(ValueError, match=r"rule|scheme|port|subdomains"):
        parse_rules(rules)


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://me:secret@shop.test:443/cart?token=1#a", "https://shop.test"),
        ("http://shop.test:8080/", "http://shop.test:8080"),
        ("file:///home/me/notes.txt", "file://"),
        ("about:blank", "about:"),
        ("data:text/html,secret", "data:"),
        ("shop.test", None),
        ("view-source:me:secret@shop.test", None),
        ("view-source:" * 6 + "https://shop.test", None),
        ("http://./", None),
    ],
)
def test_an_origin_names_the_site_and_nothing_on_it(url, origin):
    assert origin_of(url) == origin


@given(st.text() | st.text("ab.:/*[]1@\\ ,%"))
def test_any_text_gives_rules_that_parse_again_or_a_clear_error(text):
    try:
        rules = parse_rules(text)
    except ValueError as error:
        assert "rule" in str(error) or repr(text.strip()[:1])[1:-1] in str(error)
    else:
        assert parse_rules(",".join(rule.text for rule in rules)) == rules


def test_an_allowed_host_does_not_allow_a_link_that_starts_another_application():
    assert not parse_rules("bank.test")[0].matches(address_of("zoommtg://bank.test/join"))
