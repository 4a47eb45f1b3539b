"""URLs and headers without the parts in which credentials travel."""

import re
from collections.abc import Mapping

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

_SECRET_PARAMETER = re.compile(
    r"([?&](?:[\w.%-]{0,40}(?:pass_?(?:word|wd|code)|[cx]srf|authenticity_token|card_?number)"
    r"[\w%-]{0,20}|pwd?|pass|t?otp|cv[vc]2?|cc_?number)=)[^&#\s]+",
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


def without_passwords(url: str) -> str:
    """A form with no method puts its fields in the address, passwords too."""
    return _SECRET_PARAMETER.sub(rf"\1{REDACTED}", url) if "?" in url else url


def redact_urls_in(text: str, *, include_query: bool = False) -> str:
    """Every URL in a message, a stack trace or a header's value."""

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

    return _URL_IN_TEXT.sub(redact, text)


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
