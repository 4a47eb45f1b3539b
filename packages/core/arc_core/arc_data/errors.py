"""What can go wrong with Arc's files. A message names the file and never quotes its content."""

from arc_core.errors import ToolError


class ArcDataError(ToolError):
    """Each cause is a subclass."""


class DataMissing(ArcDataError):
    """Arc's folder, one of its files or a profile is not there."""

    code = "data_missing"


class DataUnreadable(ArcDataError):
    """The file is there, but the system or a limit of ours keeps us from reading it."""

    code = "data_unreadable"


class DataDamaged(ArcDataError):
    """The file is cut off or is not what Arc writes. Arc may be in the middle of saving it."""

    code = "data_damaged"

    def __init__(self, file: str, cause: str, backup: str | None = None) -> None:
        super().__init__(
            f"{file} cannot be read: {cause}.",
            remedy="If Arc is running, try again. Otherwise copy Arc's folder, replace this file "
            f"in the copy with {backup or 'a backup'} and set ARC_MCP_ARC_DATA_DIR to the copy.",
        )
        self.file = file
        self.damage = cause


class DataUnsupported(ArcDataError):
    """The file has a version or a layout that this program does not know."""

    code = "data_unsupported"
    remedy = (
        "Look for a newer arc-control-server, or set ARC_MCP_ARC_DATA_DIR to an older copy of "
        "Arc's folder."
    )

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(f"{file} cannot be read: {cause}.")


class SpaceNotIdentified(ArcDataError):
    """No space, or more than one, answers to the name."""

    code = "space_not_identified"


class HistoryOff(ArcDataError):
    code = "history_off"
    remedy = "The user can allow it by setting ARC_MCP_ALLOW_HISTORY=1 in the server's environment."
