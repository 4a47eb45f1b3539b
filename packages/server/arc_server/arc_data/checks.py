"""Whether the local data tools will work."""

from collections.abc import Iterator

from arc_core.arc_data.errors import ArcDataError
from arc_core.arc_data.times import iso
from arc_server.arc_data.files import ArcFiles
from arc_server.arc_data.settings import LocalDataSettings
from arc_server.check import Check, Verdict

_REQUIREMENT = "Arc's sidebar file"


def data_checks(*, expected: bool) -> Iterator[Check]:
    """`expected`: whether the user is known to have Arc. Others are not told that they lack it."""
    configured = LocalDataSettings.load().arc_data_dir
    try:
        saved = ArcFiles(configured).sidebar()
    except ArcDataError as error:
        if expected or configured:
            yield Check.failed(_REQUIREMENT, error, Verdict.LIMITED)
    else:
        found = f"{len(saved.content.tabs)} tabs, saved at {iso(saved.as_of)}"
        yield Check(_REQUIREMENT, Verdict.MET, found)
