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
from arc_server.page.input.clipboard import Clipboard, command_of
from arc_server.page.input.hands import Input, InputChoice
from arc_server.page.input.witness import CHOOSER
from arc_server.page.page import Page
from arc_server.page.settling import Acting
from arc_server.page.targets import Nth, Target

_LONGEST_TEXT = 2000
_MOST_DELAY_MS = 25000
_MOST_REPEATS = 200
_SPARE_SECONDS = 4.0
_TAB_CHARACTER = keys.Keystroke("Unidentified", "", 0, "\t")


class PressKey(Acting):
    """Press a key in an element, or where the focus is. Enter submits, Tab moves on, Escape
    closes. Meta+C, Meta+X and Meta+V use your own clipboard, not the user's."""

    key: Text = Field(description="A character, or a name such as ArrowDown or Shift+Tab.")
    selector: Text | None = None
    exact: bool = False
    repeat: int = Field(1, ge=1, le=_MOST_REPEATS)
    input: Input = "auto"


class Pressed(ops.KeyDone):
    key: str
    used_focused_element: bool
    warning: str | None = None


@tool("Press Key", Family.INTERACTION, Effect.CHANGES_PAGE, carries_values=True)
async def press_key(
    args: PressKey, page: Page, call: Call, choice: InputChoice, clipboard: Clipboard
) -> Pressed:
    async def goes_on(_: object) -> bool:
        return call.seconds_left > _SPARE_SECONDS

    stroke = keys.parse(args.key)
    command = command_of(stroke)
    # No page is sent the clipboard unless it is to paste it.
    clip = clipboard.clip if command == "paste" and clipboard.clip else None
    op = ops.press_key(stroke=vars(stroke), repeat=args.repeat, command=command, clip=clip)
    target = None if args.selector is None else Target(args.selector, exact=args.exact)
    # A user's gesture would let the page's own handler reach the user's clipboard.
    input = "synthetic" if command else args.input
    async with choice.hands(input, args, page, call) as hands:
        done = await hands.run(op, target, goes_on)
        if done.copied or (done.copied is not None and done.secret):
            clipboard.clip = done.copied
    key = REDACTED if done.secret and len(args.key) == 1 else args.key
    warning = CHOOSER if hands.met_chooser else _shortfall(done, args.repeat, clipboard)
    return Pressed(**vars(done), key=key, used_focused_element=not target, warning=warning)


def _shortfall(done: ops.KeyDone, repeat: int, clipboard: Clipboard) -> str | None:
    if done.presses < repeat:
        return f"The key was pressed {done.presses} of {repeat} times: look at the page."
    if done.copied == {}:
        cause = "the field is secret" if done.secret else "nothing is selected"
        return f"Nothing was copied: {cause}."
    if done.pasted is False and not clipboard.clip:
        return "Nothing was pasted: your own clipboard is empty, and the user's is never read."
    if done.pasted is False:
        return "Nothing was pasted: no field took the text."
    return "The key was pressed, but the field's text is as it was." if done.dropped else None


class Type(Acting):
    """Type text key by key, after what the field holds: for masks, autocompletes and code boxes
    that fill does not satisfy. A line break is Enter."""

    selector: Text
    text: Annotated[Text, Field(min_length=1, max_length=_LONGEST_TEXT)]
    nth: Nth = 0
    clear: bool = Field(False, description="Empty the field first.")
    delay_ms: float = Field(0, ge=0, le=250, description="Between keys.")
    exact: bool = False
    input: Input = "auto"


class Typed(ops.TypeDone):
    typed: int
    note: str | None = None


class NotAllTyped(ToolError):
    code = "not_all_typed"


@tool("Type", Family.INTERACTION, Effect.CHANGES_PAGE, carries_values=True)
async def type_(args: Type, page: Page, call: Call, choice: InputChoice) -> Typed:
    async def goes_on(so_far: ops.Json) -> bool:
        if args.delay_ms:
            await call.progress(so_far["sent"], len(strokes))
        return call.seconds_left > _SPARE_SECONDS

    _check(args)
    strokes = strokes_of(args.text)
    enters = any(stroke["key"] == "Enter" for stroke in strokes)
    op = ops.type_(strokes=strokes, clear=args.clear, delay_ms=args.delay_ms, submit=enters)
    async with choice.hands(args.input, args, page, call, may_open_tabs=enters) as hands:
        done = await hands.run(op, Target(args.selector, args.nth, args.exact), goes_on)
        return _verdict(args, done, len(strokes), late=call.seconds_left <= _SPARE_SECONDS)


def strokes_of(text: str) -> list[ops.Json]:
    """A tab is typed as a character: its key would leave the field."""
    return [
        vars(_TAB_CHARACTER if character == "\t" else keys.of_character(character))
        for character in text.replace("\r\n", "\n")
    ]


def _check(args: Type) -> None:
    problem = None
    if any(map(keys.is_control, set(args.text) - set("\r\n\t"))):
        problem = "text: it has a control character. Use press_key for keys, or fill"
    elif "\t" in args.text and not (args.clear and "\n" in args.text):
        problem = "text: it has a control character. Use press_key for Tab, or fill"
    elif args.delay_ms * len(args.text) > _MOST_DELAY_MS:
        problem = f"delay_ms: times the length of text, it may be at most {_MOST_DELAY_MS}"
    if problem:
        raise InvalidArguments(f"Invalid arguments for type. {problem}.")


def _verdict(args: Type, done: ops.TypeDone, length: int, *, late: bool) -> Typed:
    hidden = done.hidden if args.delay_ms else None
    typed = Typed.model_validate(vars(done) | {"typed": length, "hidden": hidden})
    facts = typed.model_dump()
    if done.sent < length and late:
        remedy = "Type the rest, from `position`."
        raise NotAllTyped(
            "Time ran out.", remedy=remedy, position=done.sent, timed_out=True, **facts
        )
    if done.sent < length:
        cause = f"The page navigated or opened a dialog after {done.sent} characters."
        remedy = "Look at the page before you type the rest."
        raise NotAllTyped(cause, remedy=remedy, position=done.sent, **facts)
    if typed.inserted < typed.typed:
        raise NotAllTyped(
            f"The field took {typed.inserted} of {typed.typed} characters.",
            remedy="It may have a length limit or a filter, or have lost the focus.",
            **facts,
        )
    note = None if typed.value_matches else "The page reformatted the text, or moved the focus on."
    if done.invalid:
        note = "Enter did not submit the form: see `invalid`."
    elif done.proxy:
        note = "The editor took the keys, and may have added to them. `value` is not its document."
    elif note and args.text.endswith(("\n", "\r")):
        note = "The field no longer holds just that text: look at what Enter did."
    return typed.model_copy(update={"note": note})
