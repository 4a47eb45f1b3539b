"""The browser's own dialogs, which block a tab until they are answered."""

from typing import Literal

from arc_server.arguments import OnTab, Text
from arc_server.devtools.tab import Dialog
from arc_server.engine import dialogs
from arc_server.engine.engine import Engine
from arc_server.page.page import Page
from arc_server.results import Result
from arc_server.tool import Effect, Family, tool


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
async def handle_dialog(args: HandleDialog, page: Page, engine: Engine) -> Handled:
    accept = args.action == "accept"
    handled, following = await dialogs.answer(engine, page, args.prompt_text, accept=accept)
    warning = following and dialogs.BLOCKING
    return Handled(action=args.action, handled=handled, dialog=following, warning=warning)
