"""Which parameters of which addresses are secret, because a form's secret field has their name."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote_plus

from arc_core.redaction import REDACTED, parameters_of, place_of, without_passwords

_MOST_KEPT = 2000
_MOST_TABS = 200
_SCHEME = re.compile(r"^(?:[^/]*://)?(?:www\.)?")
_URL_IN_TEXT = re.compile(r"""(?<![^\s"<>])[^\s"<>?#]*+[?#][^\s"<>]+""")
_PAIR_IN_TEXT = re.compile(r"""(?<=[?&#;])([^=&#?;\s]{1,200})=([^&#\s"<>)]+)""")


@dataclass(frozen=True)
class SecretParameter:
    """A page is about to send a secret to `address`, or could, under this name."""

    address: str
    name: str


class SecretParameters:
    """Holds names and never values, and of a name only a digest of it with its address."""

    def __init__(self, password_words: Sequence[str] = ()) -> None:
        """`password_words` are patterns for names in lower case with no accents."""
        self._worded = re.compile(_plain("|".join(password_words)) or "(?!)")
        self._digests: dict[str, None] = {}
        self._pending: dict[str, Sequence[SecretParameter]] = {}
        """By tab: what its latest page could send. A redirect may take that to another path."""

    @property
    def digests(self) -> list[str]:
        return list(self._digests)

    def add_digests(self, digests: Iterable[str]) -> bool:
        """Whether any was new."""
        new = dict.fromkeys(each for each in digests if each not in self._digests)
        self._digests = dict.fromkeys([*self._digests, *new][-_MOST_KEPT:])
        return bool(new)

    def learn(self, tab_id: str, url: str, parameters: Sequence[SecretParameter]) -> bool:
        """Take in what a tab's page says. Whether `digests` has grown."""
        sent = {unquote_plus(name) for name, _ in parameters_of(url)}
        before = self._pending.pop(tab_id, ())
        arrived = [SecretParameter(url, each.name) for each in before if each.name in sent]
        if parameters:
            self._pending[tab_id] = parameters
            self._pending = dict(list(self._pending.items())[-_MOST_TABS:])
        found = [*arrived, *parameters]
        return bool(found) and self.add_digests(_digest(each.address, each.name) for each in found)

    def hide(self, url: str) -> str:
        """Also takes a title, which for a page with none is its address less the scheme."""
        if "=" not in url:
            return url
        if " " in place_of(url):
            return self.hide_in(url)

        def is_secret(name: str) -> bool:
            pending = (each for tab in self._pending.values() for each in tab if each.name == name)
            return (
                _digest(url, name) in self._digests
                or any(_host(each.address) == _host(url) for each in pending)
                or self._worded.search(_words(name)) is not None
            )

        return without_passwords(url, is_secret)

    def hide_in(self, text: str) -> str:
        """Each address in a sentence."""
        return _URL_IN_TEXT.sub(lambda found: self.hide(found[0]), text)

    def hidden_from(self, url: str) -> set[tuple[str, str]]:
        """The parameters that `hide` would change."""
        return set(parameters_of(url)) - set(parameters_of(self.hide(url)))


def without_repeats(text: str, hidden: Iterable[tuple[str, str]]) -> str:
    """A link to `#top` repeats its page's query, and may have been cut short or run on."""

    def hide(found: re.Match[str]) -> str:
        shown = found[2].removesuffix("…")
        repeats = any(
            name == found[1] and (value.startswith(shown) or shown.startswith(value))
            for name, value in hidden
        )
        return f"{found[1]}={REDACTED}" if repeats else found[0]

    return _PAIR_IN_TEXT.sub(hide, text)


def _place(url: str) -> str:
    return unquote_plus(_SCHEME.sub("", place_of(url))).rstrip("/")


def _host(url: str) -> str:
    return _place(url).partition("/")[0]


def _digest(url: str, name: str) -> str:
    return hashlib.sha256(f"{_place(url)}?{name}".encode(errors="replace")).hexdigest()[:16]


def _plain(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare)


def _words(name: str) -> str:
    return _plain(re.sub(r"(?<=[a-z])(?=[A-Z])|[_\[\].-]+", " ", name).lower()).strip()
