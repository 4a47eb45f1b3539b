"""Selecting text."""

from typing import Annotated

from pydantic import Field

from arc_core.errors import InvalidArguments
from arc_server.calls.arguments import Count, Text
from arc_server.calls.call import Call
from arc_server.calls.tool import Effect, Family, tool
from arc_server.page import ops
from arc_server.page.page import Page
from arc_server.page.settling import Acting, settling
from arc_server.page.targets import Target


class SelectText(Acting):
    """Select a phrase in a page, editor or field, so that the next key or button acts on it."""

    text: Annotated[Text, Field(max_length=2000)]
    selector: Text | None = Field(None, description="Only in this element.")
    nth: Count = Field(0, description="Which occurrence.")


@tool("Select Text", Family.INTERACTION, Effect.CHANGES_PAGE, carries_values=True)
async def select_text(args: SelectText, page: Page, call: Call) -> ops.TextSelected:
    if not args.text.strip():
        raise InvalidArguments("text is empty.", remedy="Give the words to select.")
    target = None if args.selector is None else Target(args.selector)
    async with settling(args, page, call, may_open_tabs=False):
        return await page.run(ops.select_text(text=args.text, occurrence=args.nth), target)
