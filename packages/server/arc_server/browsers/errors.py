"""The ways in which a browser, a tab or a driver fails, whatever the back end."""

from arc_core.errors import ToolError
from arc_core.tabs import Tab
from arc_server.calls.results import Dialog


class BrowserUnavailable(ToolError):
    """The browser cannot be reached at all. Each cause is a subclass."""

    code = "browser_unavailable"


class Unsupported(ToolError):
    code = "unsupported"


class TabNotFound(ToolError):
    code = "tab_not_found"
    remedy = "Call list_tabs for the current ids."

    def __init__(self, tab_id: str) -> None:
        super().__init__(f"No open tab has the id {tab_id[:80]}.")


class TabNotClosed(ToolError):
    code = "tab_not_closed"

    def __init__(self, tab: Tab) -> None:
        super().__init__(
            "The browser was asked to close the tab, and still lists it.",
            remedy="Its page may be asking whether to leave."
            if tab.location == "unpinned"
            else "A pinned tab or a top app stays in the sidebar until the user removes it.",
        )


class PageUnreachable(ToolError):
    """The tab is there, but cannot run a script now. Nothing ran."""


class TabLoading(PageUnreachable):
    code = "tab_loading"
    remedy = "Call wait_for_load, or stop_loading if it never finishes."

    def __init__(self) -> None:
        super().__init__("The tab is still loading.")


class TabAsleep(PageUnreachable):
    code = "tab_asleep"
    remedy = (
        "reload_tab wakes a sleeping tab in the background; a dialog must be answered, "
        "which hand_over lets the user do. Failing that, switch_to_tab shows it."
    )

    def __init__(self) -> None:
        super().__init__("The tab does not answer: it is asleep, or a dialog or script blocks it.")


class TabInternal(PageUnreachable):
    code = "tab_internal"
    remedy = "Use another tab, or load a web page with open_url."

    def __init__(self, url: str) -> None:
        super().__init__(f"The tab shows an internal page ({url[:80]}), where scripts cannot run.")


class NoAnswer(ToolError):
    code = "no_answer"
    remedy = "Look at the page before you try again."


class DialogOpen(PageUnreachable):
    code = "dialog_open"
    remedy = "Answer it with handle_dialog."

    def __init__(self, dialog: Dialog) -> None:
        cause = f"A dialog ({dialog.type}) blocks the tab, so nothing ran."
        if dialog.type == "beforeunload":
            cause = "The page asks whether to leave it (beforeunload). Accepting leaves it."
        super().__init__(cause, dialog=dialog)


class DialogOpened(NoAnswer):
    code = DialogOpen.code
    remedy = "Answer it with handle_dialog, and do not repeat the action."

    def __init__(self, dialog: Dialog) -> None:
        super().__init__(f"The page opened a dialog ({dialog.type}) and waits.", dialog=dialog)
        self.dialog = dialog


class TabCrashed(PageUnreachable):
    code = "tab_crashed"
    remedy = "reload_tab brings it back."

    def __init__(self) -> None:
        super().__init__("The tab's page has crashed or was discarded.")


class NoDialog(ToolError):
    code = "no_dialog"
    remedy = "A dialog that the page draws itself is answered with click."

    def __init__(self) -> None:
        super().__init__("No browser dialog is open on this tab.")


class KeepsNavigating(PageUnreachable):
    code = TabLoading.code
    remedy = "Call wait_for_load, and try again."

    def __init__(self) -> None:
        super().__init__("The tab keeps moving to another page.")


class CommandFailed(ToolError):
    """The browser answered, with an error."""

    code = "devtools_error"

    def __init__(self, method: str, reason: str) -> None:
        super().__init__(f"The browser refused {method}: {reason[:300].rstrip('.')}.")
        self.reason = reason


class Refused(ToolError):
    """The extension answered in the browser's place. It supplies the code and the remedy."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class CommandTimedOut(NoAnswer):
    def __init__(self, method: str, seconds: float) -> None:
        super().__init__(
            f"The browser did not answer {method} within {seconds:.3g} s. It may still run.",
            timed_out=True,
        )


class Disconnected(NoAnswer):
    """The session ended. Unless `sent`, that was before the command left."""

    code = "devtools_disconnected"
    remedy = "The next call reconnects. Look at the page before you repeat an action."

    def __init__(self, why: str, *, sent: bool) -> None:
        super().__init__(f"{why} {'The command may have run.' if sent else 'Nothing was sent.'}")
        self.sent = sent


class DevToolsUnavailable(ToolError):
    code = "devtools_unavailable"


class DevToolsOff(DevToolsUnavailable):
    code = "devtools_off"
    remedy = "Only the user can change that variable. Every other tool works without DevTools."

    def __init__(self, cause: str) -> None:
        super().__init__(cause, enabled=False, port=None)
