"""URLs, headers and lines of logs without the parts in which credentials travel."""

import re
from collections.abc import Callable, Mapping
from urllib.parse import unquote_plus

REDACTED = "[redacted]"

_INLINE_SCHEMES = ("data:", "blob:", "javascript:")
_USER_INFO = re.compile(r"^((?:[a-z][a-z0-9+.-]*:)*//)[^/?#]*@", re.IGNORECASE)
_SESSION_PARAMETER = re.compile(r";\w{0,20}sess\w{0,20}=[^/;?]*", re.IGNORECASE)
# A path counts where its query has the form of one: "/why?" in a sentence has not.
_URL_IN_TEXT = re.compile(
    r"""(?P<whole>(?:https?|wss?|file|ftp)://)[^\s"<>]*"""
    r"""|(?<![^\s"'<(=])(?:\.{0,2}/|[a-z][\w-]{0,62}[./])[^\s"<>]*""",
    re.IGNORECASE,
)
_AFTER_URL = re.compile(r"(?::\d{1,7}){0,2}[)\]'`,.;]{0,4}$")
_PARAMETERS = re.compile(r"[?#][\w.%\[\]-]+=")

_PARAMETER = re.compile(r"(?<=[?&#])([^=&#?\s]{1,200})=([^&#]+)")
_SECRET_NAME = re.compile(
    r"[\w.\[\]-]{0,40}(?:pass_?(?:word|wd|code)|[cx]srf|card_?number|client_?secret"
    r"|(?:access|refresh|auth|authenticity|\bid)[_-]?token)[\w\[\]-]{0,20}"
    r"|pwd?|pass|t?otp|cv[vc]2?|cc_?number",
    re.IGNORECASE,
)
_LONGEST_PLAIN_CODE = 3
"""A `code` this short is a country's, a currency's or an error's, and not OAuth's."""
_DEEPEST_ADDRESS = 3

# The browser shortens a long string by its middle, and a log cuts one off at its end.
_JWT = re.compile(r"(?<![A-Za-z0-9])eyJ[\w-]{8,}+[\w.…=-]*(?<!\.)", re.ASCII)
_AFTER_SCHEME = re.compile(
    r"""(\bbearer(?:\s{1,4}|%20|\s?[:=]\s?["']?)|authorization\W{1,6}(?:basic|token|dpop) )"""
    r"(?!(?:tokens?|auth[a-z]*|scheme|header|realm|error|of|is|undefined|null)(?![\w~+/-]))"
    r"[\w.~+/=…%-]{4,}",
    re.IGNORECASE,
)
_NAMED_TOKEN = re.compile(
    r"""((?:(?:access|refresh|auth|\bid|session)[_-]?token|api[_-]?key|client[_-]?secret|password)"""
    r"""\\?["']?\s?[:=]\s?)(?:(\\?["'])(?:(?!\2).)+|(?=[^\s&]{0,40}\d)[^\s"'&,;)}\]]{6,})""",
    re.IGNORECASE,
)

_SECRET_HEADER = re.compile(
    r"cookie|auth(?!ority$)|token|secret|key|session|signature|pass(word|code|phrase)|credential"
    r"|csrf|xsrf|jwt|bearer|\b(dpop|t?otp|mfa|2fa)\b|^sec-websocket-protocol$"
)
_SECRET_VALUE = re.compile(r"^(?i:bearer|basic) \S|\beyJ[\w-]{8,}\.eyJ")
_URL_HEADERS = frozenset({"location", "content-location", "referer", ":path", "ping-to"})


def redact_url(url: str, *, include_query: bool = False) -> str:
    """The fragment and any user and password always go. The URL may be relative."""
    for scheme in _INLINE_SCHEMES:
        if url[: len(scheme)].lower() == scheme:
            return f"{scheme}…"
    address, mark, query = _USER_INFO.sub(r"\1", url.partition("#")[0]).partition("?")
    return address + mark + query if include_query else _SESSION_PARAMETER.sub("", address)


def without_passwords(url: str, is_secret: Callable[[str], bool] = lambda name: False) -> str:
    """The address with no password that a form put there, and no code or token of a sign-in.

    `is_secret` is asked about each other parameter of the query and the fragment, by its name.
    """

    def hide(found: re.Match[str]) -> str:
        secret = is_secret(unquote_plus(found[1])) or _gives_access(found[1], found[2])
        return f"{found[1]}={REDACTED}" if secret else found[0]

    place = place_of(url)
    return place + _PARAMETER.sub(hide, url[len(place) :])


def place_of(url: str) -> str:
    """The address up to its query or its fragment."""
    return url.partition("#")[0].partition("?")[0]


def parameters_of(url: str) -> list[tuple[str, str]]:
    """Those of the query and the fragment that have a value, spelt as they are there."""
    return _PARAMETER.findall(url)


def _gives_access(name: str, value: str, depth: int = _DEEPEST_ADDRESS) -> bool:
    name, value = unquote_plus(name), unquote_plus(value)
    if _SECRET_NAME.fullmatch(name) or _JWT.search(value):
        return True
    if name.lower() == "code":
        return len(value) > _LONGEST_PLAIN_CODE
    # An address to return to may be a value in another.
    return depth > 0 and any(_gives_access(*each, depth - 1) for each in parameters_of(value))


def without_tokens(text: str) -> str:
    """A line of a log with no JWT, no bearer token, and no value that is named as a credential."""
    text = _AFTER_SCHEME.sub(rf"\1{REDACTED}", _JWT.sub(REDACTED, text))
    return _NAMED_TOKEN.sub(rf"\1\2{REDACTED}", text)


def redact_urls_in(text: str, *, include_query: bool = False) -> str:
    """Every URL in a message, a stack trace or a header's value, and every token beside them."""

    def redact(found: re.Match[str]) -> str:
        url = found[0]
        # The browser shortens a string by its middle, which may be where the query began.
        start, cut, rest = url.partition("…")
        if "=" in rest and not include_query:
            return redact_url(start) + cut
        if not (found["whole"] or _PARAMETERS.search(url)):
            return url
        # A stack trace puts the line, the column and a bracket straight after the query.
        after = _AFTER_URL.search(url, max(0, len(url) - 20))
        end = after.start() if after else len(url)
        return redact_url(url[:end], include_query=include_query) + url[end:]

    return without_tokens(_URL_IN_TEXT.sub(redact, text))


def without_secrets(headers: Mapping[str, str]) -> dict[str, str]:
    """Names in lower case, since one header can arrive under two spellings."""
    return {
        name.lower(): REDACTED
        if _SECRET_HEADER.search(name.lower()) or _SECRET_VALUE.search(value)
        else value
        for name, value in headers.items()
    }


def redact_headers(headers: Mapping[str, str], *, include_query: bool = False) -> dict[str, str]:
    return {
        name: (redact_url if name in _URL_HEADERS else redact_urls_in)(
            value, include_query=include_query
        )
        for name, value in without_secrets(headers).items()
    }
