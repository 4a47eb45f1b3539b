"""The keyboard."""

from typing import Annotated

from pydantic import Field

from arc_core import keys
from arc_core.errors import InvalidArguments, ToolError
from arc_core.redaction import REDACTED
from arc_server.calls.arguments import Text
from arc_server.calls.call import Call
from arc_server.calls.tool import Effect, Family, tool
from arc_server.page import ops
from arc_server.page.page import Page
from arc_server.page.settling import Acting, ActingAtOnce, settling
from arc_server.page.targets import Nth, Target

_LONGEST_TEXT = 2000
_MOST_DELAY_MS = 25000
_SPARE_SECONDS = 4.0


class PressKey(Acting):
    """Press a key in an element, or where the focus is. Enter submits, Tab moves on, Escape
    closes."""

    key: Text = Field(description="A character, or a name such as ArrowDown or Shift+Tab.")
    selector: Text | None = None
    exact: bool = False


class Pressed(ops.KeyDone):
    key: str
    used_focused_element: bool
    warning: str | None = None


@tool("Press Key", Family.INTERACTION, Effect.CHANGES_PAGE, carries_values=True)
async def press_key(args: PressKey, page: Page, call: Call) -> Pressed:
    op = ops.press_key(stroke=vars(keys.parse(args.key)))
    target = None if args.selector is None else Target(args.selector, exact=args.exact)
    async with settling(args, page, call):
        done = await page.run(op, target)
    key = REDACTED if done.secret and len(args.key) == 1 else args.key
    warning = "The key was pressed, but the field's text is as it was." if done.dropped else None
    return Pressed(**vars(done), key=key, used_focused_element=not target, warning=warning)


class Type(ActingAtOnce):
    """Type text key by key, after what the field holds: for masks, autocompletes and code boxes
    that fill does not satisfy."""

    selector: Text
    text: Annotated[Text, Field(min_length=1, max_length=_LONGEST_TEXT)]
    nth: Nth = 0
    clear: bool = Field(False, description="Empty the field first.")
    delay_ms: float = Field(0, ge=0, le=250, description="Between keys.")
    exact: bool = False


class Typed(ops.TypeDone):
    typed: int
    note: str | None = None


class NotAllTyped(ToolError):
    code = "not_all_typed"


@tool("Type", Family.INTERACTION, Effect.CHANGES_PAGE, carries_values=True)
async def type_(args: Type, page: Page, call: Call) -> Typed:
    _check(args)
    strokes = [vars(keys.of_character(character)) for character in args.text]
    sent = 1 if args.delay_ms else len(strokes)
    async with settling(args, page, call, may_open_tabs=False):
        target = Target(args.selector, args.nth, args.exact)
        done = await page.run(ops.type_(strokes=strokes[:sent], clear=args.clear), target)
        # The pauses are ours, since a hidden tab's timers fire once a second.
        while sent < len(strokes) and call.seconds_left > _SPARE_SECONDS:
            await page.clock.sleep(args.delay_ms / 1000)
            done = await page.run_in_frame(ops.type_(strokes=[strokes[sent]]))
            sent += 1
            await call.progress(sent, len(strokes))
        return _verdict(args, done, sent)


def _check(args: Type) -> None:
    problem = None
    if any(map(keys.is_control, args.text)):
        problem = "text: it has a control character. Use press_key for Enter and Tab, or fill"
    elif args.delay_ms * len(args.text) > _MOST_DELAY_MS:
        problem = f"delay_ms: times the length of text, it may be at most {_MOST_DELAY_MS}"
    if problem:
        raise InvalidArguments(f"Invalid arguments for type. {problem}.")


def _verdict(args: Type, done: ops.TypeDone, sent: int) -> Typed:
    hidden = done.hidden if args.delay_ms else None
    typed = Typed.model_validate(vars(done) | {"typed": len(args.text), "hidden": hidden})
    facts = typed.model_dump()
    if sent < typed.typed:
        remedy = "Type the rest, from `position`."
        raise NotAllTyped("Time ran out.", remedy=remedy, position=sent, timed_out=True, **facts)
    if typed.inserted < typed.typed:
        raise NotAllTyped(
            f"The field took {typed.inserted} of {typed.typed} characters.",
            remedy="It may have a length limit or a filter, or have lost the focus.",
            **facts,
        )
    note = None if typed.value_matches else "The page reformatted the text, or moved the focus on."
    return typed.model_copy(update={"note": note})
