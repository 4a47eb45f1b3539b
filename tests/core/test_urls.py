import pytest

from arc_core import urls


@pytest.mark.parametrize(
    ("text", "href"),
    [
        (" HTTPS://Example.com ", "https://example.com/"),
        ("http://evil.test\\@example.com/", "http://evil.test/@example.com/"),
        ("http://0x7f.1:80", "http://127.0.0.1/"),
        ("about:blank", "about:blank"),
    ],
)
def test_a_url_is_spelt_as_the_browser_spells_it(text, href):
    assert urls.absolute(text) == href


@pytest.mark.parametrize(
    "text", ["", "example.com", "localhost:3000", "/path", "http://", "\ud800"]
)
def test_what_is_no_absolute_url_is_refused_with_an_example(text):
    with pytest.raises(urls.InvalidUrl, match="such as https://"):
        urls.absolute(text)


def test_the_browsers_own_pages_are_known():
    assert urls.is_internal("ARC://settings") and urls.is_internal("view-source:http://a.test")
    assert not urls.is_internal("https://arc.test/") and not urls.is_internal("about:blank")
    assert urls.is_error_page("chrome-error://chromewebdata/")


def test_a_tab_with_no_address_yet_is_blank():
    assert [urls.is_blank(url) for url in ("", "about:blank", "about:srcdoc")] == [
        True,
        True,
        False,
    ]
