"""The Chromium profiles under "User Data", each of which has a history of its own."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from arc_core.arc_data.encoding import fields, text
from arc_core.arc_data.words import fold

_ARCS_OWN = "__ARC_SYSTEM_PROFILE"


@dataclass(frozen=True, slots=True)
class Profile:
    folder: str
    name: str | None

    def __str__(self) -> str:
        return f'"{self.folder}" ({self.name})' if self.name else f'"{self.folder}"'


def name_profiles(folders: Iterable[str], local_state: bytes) -> list[Profile]:
    """The user's profiles among `folders`. Names are a courtesy: a bad "Local State" gives none."""
    try:
        state = fields(json.loads(local_state))
    except (ValueError, RecursionError):
        state = {}
    known = fields(fields(state.get("profile")).get("info_cache"))
    profiles = (
        Profile(each, text(fields(known.get(each)).get("name"))) for each in sorted(folders)
    )
    return [profile for profile in profiles if profile.name != _ARCS_OWN]


def match_profiles(profiles: list[Profile], wanted: str) -> list[Profile]:
    """Those in a folder called `wanted`, or else those that Arc shows under that name."""
    folded = fold(wanted.strip())
    return (
        [each for each in profiles if each.folder == wanted]
        or [each for each in profiles if fold(each.folder) == folded]
        or [each for each in profiles if each.name and fold(each.name.strip()) == folded]
    )
