"""The browser's own dialogs, which block a tab until they are answered."""

from contextlib import suppress
from typing import Literal

from arc_core.errors import ToolError
from arc_server.browsers.driver import TabDriver
from arc_server.browsers.errors import Disconnected, NoDialog, TabAsleep
from arc_server.calls.arguments import OnTab, Text
from arc_server.calls.results import Dialog, Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.page.driven import BLOCKING
from arc_server.page.logs import logged_driver
from arc_server.page.page import Page

_CLOSING_SECONDS = 3.0


class DialogOutOfReach(ToolError):
    code = "dialog_out_of_reach"
    remedy = "hand_over lets the user answer it. Or call reload_tab or close_tab."

    def __init__(self) -> None:
        super().__init__(
            "The tab does not answer. It is asleep, or its dialog opened before DevTools was "
            "attached, and such a dialog cannot be seen."
        )


class HandleDialog(OnTab):
    """Answer the alert, confirm, prompt or leave-page dialog that blocks a tab."""

    action: Literal["accept", "dismiss"]
    prompt_text: Text | None = None


class Handled(Result):
    action: str
    handled: Dialog
    dialog: Dialog | None = None
    warning: str | None = None


@tool("Handle Dialog", Family.CDP, Effect.CHANGES_PAGE, queued=False, carries_values=True)
async def handle_dialog(args: HandleDialog, page: Page) -> Handled:
    page.permit((await page.refresh()).url)
    try:
        driver = (await logged_driver(page)).driver
    except TabAsleep:
        raise DialogOutOfReach from None
    await driver.catch_up()
    if not (dialog := driver.state.dialog):
        raise NoDialog if driver.state.has_answered else DialogOutOfReach
    for address in dialog.judged_by:
        page.permit_frame(address)
    following = await _answer(driver, dialog, args)
    warning = BLOCKING if following else None
    return Handled(action=args.action, handled=dialog, dialog=following, warning=warning)


async def _answer(driver: TabDriver, dialog: Dialog, args: HandleDialog) -> Dialog | None:
    """Gives the dialog that the page opened next, if it did."""
    accept = args.action == "accept"
    # A person who presses OK leaves the suggested text in place.
    text = dialog.default_prompt if args.prompt_text is None else args.prompt_text
    try:
        await driver.answer_dialog(text, accept=accept)
    except Disconnected as lost:
        # Leave was given to close the tab, which may go before the answer comes.
        if not (lost.sent and accept and dialog.type == "beforeunload"):
            raise
        return None
    await driver.state.until(lambda: driver.state.dialog is not dialog, _CLOSING_SECONDS)
    with suppress(Disconnected):
        await driver.catch_up()
    return driver.state.dialog
