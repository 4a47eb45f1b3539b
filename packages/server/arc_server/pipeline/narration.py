"""What a call did, in plain words, for a browser that shows the user its agents' work."""

from collections import deque
from collections.abc import Collection, Iterator

from arc_server.browsers.base import CallSummary
from arc_server.calls.outcome import Outcome
from arc_server.calls.tool import Effect, Tool
from arc_server.page.targets import Element

_DONE = {
    "claim_tab": "Reserved a tab",
    "click": "Clicked {}",
    "click_at": "Clicked {}",
    "close_own_tabs": "Closed its tabs",
    "close_tab": "Closed a tab",
    "console_messages": "Read the console",
    "drag": "Dragged {}",
    "fill": "Filled in {}",
    "fill_form": "Filled in a form",
    "go_back": "Went back",
    "go_forward": "Went forward",
    "hand_over": "Asked for your help",
    "handle_dialog": "Answered a dialog",
    "hover": "Pointed at {}",
    "list_tabs": "Listed the tabs",
    "network_requests": "Read the page's requests",
    "open_url": "Opened a page",
    "press_key": "Pressed a key",
    "release_tab": "Released a tab",
    "reload_tab": "Reloaded the page",
    "response_body": "Read a response",
    "save_pdf": "Saved the page as a PDF",
    "screenshot": "Took a screenshot",
    "scroll": "Scrolled",
    "select_option": "Chose an option",
    "select_text": "Selected text",
    "set_viewport": "Resized the page",
    "stop_loading": "Stopped the loading",
    "switch_to_tab": "Switched to a tab",
    "type": "Typed in {}",
    "upload_file": "Uploaded a file",
}
_NAME_LENGTH = 40
_VALUES_KEPT = 100
_TELLING_LENGTH = 12
"""So many characters in a row from a typed value give it away."""


class Narrator:
    """Remembers what the agent has typed, since a page may repeat it in a button's name."""

    def __init__(self) -> None:
        self._typed: deque[str] = deque(maxlen=_VALUES_KEPT)

    def summary(
        self, tool: Tool, sent: object, outcome: Outcome, tab_id: str | None, own: Collection[str]
    ) -> CallSummary:
        """`outcome` has been screened."""
        if tool.traits.carries_values:
            self._typed.extend(_values_in(sent))
        return CallSummary(
            words=self._words(tool, outcome),
            tab_id=tab_id,
            own_tabs=tuple(own),
            error=outcome.error,
            refused=outcome.blocked,
        )

    def _words(self, tool: Tool, outcome: Outcome) -> str | None:
        traits, done = tool.traits, _DONE.get(tool.name.removeprefix("trusted_"))
        # A batch's steps speak for themselves, and the extension sees a script for itself.
        if traits.runs_steps or (traits.runs_scripts and not outcome.error):
            return None
        if outcome.error:
            return traits.title.removeprefix("Trusted ").capitalize()
        if done:
            parts = (value for _, value in outcome.result or ())
            element = next((part for part in parts if isinstance(part, Element)), None)
            return done.format(self._name(element) if element else "the page")
        if traits.effect is Effect.READS_PAGE:
            return "Read the page"
        return None if traits.read_only else traits.title

    def _name(self, element: Element) -> str:
        attrs = element.attrs
        is_field = (
            element.tag in ("textarea", "select")
            or (element.tag == "input" and attrs.get("type") not in ("submit", "button", "reset"))
            or "contenteditable" in attrs
        )
        shown = attrs.get("placeholder") if is_field else element.name_when_hit or element.text
        for found in (attrs.get("aria-label"), shown, attrs.get("title"), attrs.get("alt")):
            name = " ".join((found or "").split())
            if name and not self._repeats_a_value(name.casefold()):
                return name if len(name) <= _NAME_LENGTH else f"{name[:_NAME_LENGTH]}…"
        return "a field" if is_field else "an element"

    def _repeats_a_value(self, name: str) -> bool:
        runs = [name[at : at + _TELLING_LENGTH] for at in range(len(name) - _TELLING_LENGTH + 1)]
        # One or two letters stand in most names by chance.
        return any(
            typed in (name if len(typed) > 2 else name.split()) or any(run in typed for run in runs)
            for typed in self._typed
        )


def _values_in(sent: object) -> Iterator[str]:
    if not isinstance(sent, dict):
        return
    for key, given in sent.items():
        if isinstance(given, list):
            for each in given:
                yield from _values_in(each)
        elif key in ("value", "text"):
            yield " ".join(str(given).casefold().split())
