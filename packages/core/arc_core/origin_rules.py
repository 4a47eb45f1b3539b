"""Lists of origins, as a user writes them, and what they match."""

import re
from dataclasses import dataclass, replace

from arc_core.addresses import DEFAULT_PORTS, Address, canonical_host
from arc_core.urls import is_internal

_WHOLE_SCHEME = re.compile(r"(?!localhost:)(?P<scheme>[a-z][a-z0-9+-]*):/{0,3}")
_SITE = re.compile(
    r"(?:(?P<scheme>[a-z-]+)://)?(?P<subdomains>\*\.)?"
    r"(?P<host>\[[0-9a-f:.]+\]|[^\s/\\:@?#*\[\]]+)(?::(?P<port>[0-9]{1,5}))?/*"
)
_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_IP = re.compile(r"\[.+\]|[0-9.]+")
_FORMS = "host, *.host, host:port, scheme://host[:port], file:// or about:, with commas between"


@dataclass(frozen=True)
class Rule:
    text: str
    scheme: str | None = None
    host: str | None = None
    subdomains: bool = False
    """Whether it means what lies under `host`, and not `host` itself."""
    port: int | None = None

    def matches(self, address: Address) -> bool:
        # A bare host means a web site, and not a link that would start another application.
        schemes = (self.scheme,) if self.scheme else DEFAULT_PORTS
        if address.scheme not in schemes or self.port not in (None, address.port):
            return False
        if self.subdomains:
            return address.host.endswith(f".{self.host}")
        return self.host in (None, address.host)

    def forbids(self, address: Address) -> bool:
        """Wider than an allow rule: `blob:` stops any site's blobs, and a bare host any scheme."""
        rule = self if self.scheme else replace(self, scheme=address.scheme)
        return rule.matches(address) or (self.host is None and self.scheme in address.wrappers)


def parse_rules(text: str) -> tuple[Rule, ...]:
    """Raises ValueError: a rule that could match nothing would leave a guardrail silently off."""
    entries = [entry.strip() for entry in re.split(r"[,\n]", text)]
    if text.strip() and not any(entries):
        raise ValueError(f"the list holds no rule. Write {_FORMS}")
    return tuple(_parse(entry) for entry in entries if entry)


def _parse(entry: str) -> Rule:
    # Only ASCII is lowered here: other letters follow the browser's rules for host names.
    text = re.sub("[A-Z]+", lambda found: found[0].lower(), entry)
    if whole := _WHOLE_SCHEME.fullmatch(text):
        scheme = whole["scheme"]
        return Rule("file://" if scheme == "file" else f"{scheme}:", scheme)
    site = _SITE.fullmatch(text)
    host = canonical_host(site["host"]) if site else None
    if not site or not host or not (_NAME.fullmatch(host) or _IP.fullmatch(host)):
        raise ValueError(f"{entry!r} is not an origin rule. Write {_FORMS}, and no path")
    scheme, port = site["scheme"], int(site["port"]) if site["port"] else None
    if scheme and scheme not in DEFAULT_PORTS and not is_internal(f"{scheme}:"):
        raise ValueError(f"{entry!r} has a scheme under which a browser shows no site")
    if port is not None and not 0 < port < 65536:
        raise ValueError(f"{entry!r} has a port outside 1 to 65535")
    if site["subdomains"] and _IP.fullmatch(host):
        raise ValueError(f"{entry!r} cannot match: an IP address has no subdomains")
    return Rule(text.rstrip("/"), scheme, host, bool(site["subdomains"]), port)
