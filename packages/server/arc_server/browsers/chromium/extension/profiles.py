"""Which of the browser profiles that are paired a server uses."""

import unicodedata
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from arc_server.clock import Clock
from arc_server.config import BRANDS
from arc_server.sharing.files import Record, Stored, Versioned

RECORD = "extension-profiles.json"

_MOST_REMEMBERED = 50


class Profile(Stored):
    id: str
    """Random, and kept by the extension for as long as it is installed in the profile."""
    name: str = ""
    brand: str = ""
    """Empty for a browser that is none of `BRANDS`."""

    @property
    def title(self) -> str:
        about = " ".join(filter(None, [self.brand.title(), self.id]))
        return f"{self.name} ({about})" if self.name else about


class PairedProfiles(Versioned):
    profiles: list[Profile] = Field(default_factory=list)


class Profiles:
    """Servers prefer profiles in the order of their first pairing, so all choose the same one."""

    def __init__(self, state_dir: Path, clock: Clock, wanted: str = "", browser: str = "") -> None:
        self.wanted = wanted.strip()
        self.brand = browser if browser in BRANDS else ""
        self._record = Record(state_dir / RECORD, PairedProfiles, clock)
        self.known = {each.id: each for each in (self._record.read() or PairedProfiles()).profiles}

    async def note(self, profile: Profile) -> None:
        if self.known.get(profile.id) == profile:
            return
        self.known[profile.id] = profile
        # Without the record, the order is that in which they reach this server.
        with suppress(OSError):
            async with self._record.changing() as contents:
                known = {each.id: each for each in contents.profiles} | {profile.id: profile}
                contents.profiles = list(known.values())[:_MOST_REMEMBERED]
            self.known = known | self.known

    def suitable(self) -> list[str]:
        """Their ids, the best first."""
        return [
            profile.id
            for profile in self.known.values()
            if profile.brand in ("", self.brand or profile.brand)
            and _plain(self.wanted) in ("", _plain(profile.name), _plain(profile.id))
        ]

    def titles(self, ids: Collection[str]) -> list[str]:
        return [profile.title for profile in self.known.values() if profile.id in ids]


def _plain(name: str) -> str:
    """A name as one person may type it twice."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
