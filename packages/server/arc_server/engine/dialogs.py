"""Answers the dialog that blocks a tab."""

from contextlib import suppress

from arc_core.errors import ToolError
from arc_server.browser import TabAsleep
from arc_server.devtools.session import CommandFailed, Disconnected
from arc_server.devtools.tab import Dialog
from arc_server.engine.engine import Engine
from arc_server.page.page import Page

BLOCKING = "A dialog blocks the tab. Answer it with handle_dialog."

_CLOSING_SECONDS = 3.0


class NoDialog(ToolError):
    code = "no_dialog"
    remedy = "A dialog that the page draws itself is answered with click."

    def __init__(self) -> None:
        super().__init__("No browser dialog is open on this tab.")


class DialogOutOfReach(ToolError):
    code = "dialog_out_of_reach"
    remedy = "Ask the user to answer it, or call reload_tab or close_tab."

    def __init__(self) -> None:
        super().__init__(
            "The tab does not answer. It is asleep, or its dialog opened before DevTools was "
            "attached, and such a dialog cannot be seen."
        )


async def answer(
    engine: Engine, page: Page, text: str | None, *, accept: bool
) -> tuple[Dialog, Dialog | None]:
    """The dialog that was answered, and any that the page opened next."""
    page.permit((await page.refresh()).url)
    try:
        tab = (await engine.captured(page)).tab
    except TabAsleep:
        raise DialogOutOfReach from None
    session = tab.session
    await tab.catch_up()
    if not (dialog := session.dialog):
        raise NoDialog if session.enabled.done() else DialogOutOfReach
    page.permit_frame(dialog.url)
    # A person who presses OK leaves the suggested text in place.
    reply = {"accept": accept, "promptText": dialog.default_prompt if text is None else text}
    try:
        await session.send("Page.handleJavaScriptDialog", reply)
    except CommandFailed as error:
        raise NoDialog if "No dialog" in error.reason else error from None
    except Disconnected as lost:
        # Leave was given to close the tab, which may go before the answer comes.
        if not (lost.sent and accept and dialog.type == "beforeunload"):
            raise
        return dialog, None
    await session.until(lambda: session.dialog is not dialog, _CLOSING_SECONDS)
    with suppress(Disconnected):
        await tab.catch_up()
    return dialog, session.dialog
