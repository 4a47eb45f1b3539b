"""The site that a URL leads to, however it is spelt."""

from dataclasses import dataclass, replace
from ipaddress import IPv6Address
from urllib.parse import unquote

from ada_url import URL

from arc_core.urls import BLANK

DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21}

_WRAPPERS = frozenset({"blob", "filesystem", "view-source"})
# After `view-source:` a browser completes `user:secret@host` to an http URL, so only schemes
# that it cannot take for something else count as understood.
_WRAPPABLE = frozenset({*DEFAULT_PORTS, *_WRAPPERS, "file", "about", "data", "chrome-extension"})
_MOST_WRAPPERS = 4


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str = ""
    port: int | None = None
    """The scheme's own where the URL gives none."""
    file: str | None = None
    """The decoded path of a `file:` URL."""
    wrappers: tuple[str, ...] = ()
    """Schemes such as `blob` that stood in front of the real one."""

    @property
    def origin(self) -> str:
        """Names the site and nothing on it."""
        if self.scheme == "file":
            return "file://"
        if not self.host:
            return f"{self.scheme}:"
        port = "" if self.port == DEFAULT_PORTS.get(self.scheme) else f":{self.port}"
        return f"{self.scheme}://{self.host}{port}"


def address_of(url: str, wrappers: tuple[str, ...] = ()) -> Address | None:
    """None if there is no telling where the URL leads. A tab with no URL is a blank one."""
    try:
        parsed = URL(url or BLANK)
    except ValueError:
        return None
    scheme = parsed.protocol.removesuffix(":")
    if (wrappers and scheme not in _WRAPPABLE) or len(wrappers) > _MOST_WRAPPERS:
        return None
    if scheme in _WRAPPERS:
        inner = parsed.href.partition(":")[2]
        if scheme == "blob" and inner.startswith("null/"):
            return Address(scheme, wrappers=wrappers)
        return address_of(inner, (*wrappers, scheme))
    address = Address(scheme, wrappers=wrappers)
    if scheme == "file":
        return replace(address, file=unquote(parsed.pathname, errors="surrogateescape"))
    if not parsed.hostname:
        return address
    host = canonical_host(parsed.hostname)
    port = int(parsed.port) if parsed.port else DEFAULT_PORTS.get(scheme)
    return replace(address, host=host, port=port) if host else None


def origin_of(url: str) -> str | None:
    address = address_of(url)
    return address.origin if address else None


def canonical_host(text: str) -> str | None:
    """One spelling for all that reach the same host: ASCII, with no dot at the end."""
    try:
        host: str = URL(f"http://{text}/").hostname
        if host.endswith("."):
            host = URL(f"http://{host.rstrip('.')}/").hostname
    except ValueError:
        return None
    if host.startswith("[") and (mapped := IPv6Address(host[1:-1]).ipv4_mapped):
        return str(mapped)
    return host


def is_same_site(url: str, page_url: str, registered_domain: str) -> bool:
    """As cookies count sites. `registered_domain` is the page's, or empty if it has none."""
    to, page = address_of(url), address_of(page_url)
    if not (to and page and to.scheme == page.scheme):
        return False
    under = f".{registered_domain}"
    shared = bool(registered_domain) and all(f".{each.host}".endswith(under) for each in (to, page))
    return shared or to.host == page.host
