"""URLs, read as the browser reads them."""

import re

from ada_url import URL

from arc_core.errors import ToolError

BLANK = "about:blank"

# `localhost:3000` parses, as a URL whose scheme is `localhost`.
_HOST_AND_PORT = re.compile(r"\s*[\w.-]+:\d+([/?#].*)?\s*", re.DOTALL)
_BROWSER_SCHEMES = frozenset(
    {"arc", "brave", "chrome", "chrome-extension", "chrome-untrusted", "devtools", "dia", "edge"}
)


class InvalidUrl(ToolError):
    code = "invalid_url"
    remedy = "Give an absolute URL with its scheme, such as https://example.com/."


def absolute(text: str) -> str:
    """The browser's own spelling of an absolute URL."""
    try:
        href = URL(text).href
    except ValueError:
        href = None
    if href is None or (_HOST_AND_PORT.fullmatch(text) and not href.startswith("http")):
        raise InvalidUrl(f"Not a valid URL: {text[:200]}.")
    return href


def scheme(url: str) -> str:
    return url.partition(":")[0].lower()


def is_internal(url: str) -> bool:
    """Whether this is one of the browser's own pages, in which no script may run."""
    return scheme(url) in _BROWSER_SCHEMES or scheme(url) == "view-source"


def is_blank(url: str) -> bool:
    return url in ("", BLANK)


def is_error_page(url: str) -> bool:
    """Whether this is the address that a page has after its load failed."""
    return scheme(url) == "chrome-error" or url == "about:neterror"
