"""The operations of page_js (its `ops.js`), each declared once with its arguments and its result.

Arguments travel in camel case. A result is a `Result` where it becomes part of a reply, and a
`TypedDict` where it is bulk data, which is not worth validating. An operation on one element gets
its `target` from `Page.run`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from types import UnionType
from typing import Any, Generic, Literal, NotRequired, ParamSpec, Self, TypedDict, TypeVar, get_args

from pydantic import Field
from pydantic.alias_generators import to_camel

from arc_server.browsers.driver import Button
from arc_server.browsers.page_script import PageCall
from arc_server.calls.results import Address, Result
from arc_server.page.targets import Element

P = ParamSpec("P")
R = TypeVar("R", covariant=True)
T = TypeVar("T")
Json = dict[str, Any]
Located = dict[str, Any]
"""A selector as `Page.locate` gives it."""


@dataclass(frozen=True)
class Operation(PageCall, Generic[R]):
    parse: Callable[[Any], R] = lambda value: value

    def with_args(self, **args: object) -> Self:
        return replace(self, args={**self.args, **args})


@cache
def _key(name: str) -> str:
    return to_camel(name.rstrip("_"))


def reads(declared: Callable[P, T], *, acts: bool = False) -> Callable[P, Operation[T]]:
    """Makes a signature into a function that gives the call."""
    returned = declared.__annotations__["return"]
    model = get_args(returned)[0] if isinstance(returned, UnionType) else returned
    validates = isinstance(model, type) and issubclass(model, Result)

    def parse(value: Any) -> Any:
        return model.model_validate(value) if validates and value is not None else value

    def call(*_: P.args, **args: P.kwargs) -> Operation[T]:
        sent = {_key(name): value for name, value in args.items()}
        return Operation(_key(declared.__name__), sent, acts, parse=parse)

    return call


def acts(declared: Callable[P, T]) -> Callable[P, Operation[T]]:
    """`reads`, for an operation that must not run twice."""
    return reads(declared, acts=True)


class Picked(Result):
    matches: int | None = None
    re_resolved: bool | None = None


class PickedOne(Picked):
    matches: int


# The document and its frames.


class ThroughFrame(TypedDict):
    at: tuple[float, float]
    scale: float
    coveredBy: str | None


@reads
def outcome(*, id: str) -> Any: ...
@reads
def history_length() -> int: ...
@acts
def traverse(*, delta: int) -> None: ...
@reads
def opened_from(*, url: str) -> bool: ...
@reads
def place_frame(*, key: str, acts: bool) -> Json | None: ...
@reads
def through_frame(*, key: str, x: float, y: float) -> ThroughFrame | None: ...
@reads
def frame_has_focus(*, key: str) -> bool: ...


# Reading.


class Omitted(TypedDict):
    hidden: int
    """How many texts and controls were left out because nobody can see them."""
    scripted: bool
    """Whether the page may have listeners of which it has not been told."""
    unentered: int
    """How many elements seem to hold a closed shadow root."""


class SurveyWanted(TypedDict):
    scripted: bool
    hosts: int
    tooMany: bool
    """Whether it has more shadow roots than are searched for listeners."""


class PageNodes(TypedDict):
    omitted: Omitted
    nodes: list[list[Any]]
    stopped: bool
    size: int
    resumedAt: int | None
    scope: Json | None
    viewport: Json
    table: str


class Prose(TypedDict):
    omitted: Omitted
    blocks: list[list[Any]]
    reading: str
    stopped: bool
    region: Literal["modal", "main", "page", "scope"]
    alerts: NotRequired[list[str]]
    alternate: str | None
    scope: Any
    table: str


class TextPart(TypedDict):
    omitted: Omitted
    text: str
    end: int
    length: int
    matched: int
    returned: int
    around: NotRequired[tuple[str, str]]
    """The text before and after it, as far as the `margin` that was asked for."""


class Queried(TypedDict):
    total: int
    more: bool
    elements: list[Any]


class FoundLinks(TypedDict):
    total: int
    matched: int
    collapsed: int
    links: list[Any]


class Records(TypedDict):
    rows: list[Json]
    next: int
    total: int
    part: NotRequired[str]
    """How much the page holds of a list that draws only some of its rows."""
    kind: NotRequired[list[str]]
    """As the argument `like`, this finds the same list's rows on its later pages."""
    omitted: Omitted


@reads
def survey(*, channel: str) -> SurveyWanted: ...
@reads
def list_frames(*, numbering: Json) -> PageNodes: ...
@reads
def snapshot(
    *,
    interactive_only: bool,
    viewport_only: bool,
    boxes: bool,
    include_hidden: bool,
    depth: int | None,
    exclude: Located | None,
    numbering: Json,
) -> PageNodes: ...
@reads
def prose(
    *, budget: int, include_hidden: bool, from_: Json | None, numbering: Json
) -> Prose | None: ...
@reads
def page_content(
    *, target: Located | None, max_chars: int, offset: int, first_only: bool, include_hidden: bool
) -> TextPart: ...
@reads
def html(
    *, target: Located | None, max_chars: int, offset: int, nth: int, outer: bool
) -> TextPart: ...
@reads
def query_elements(*, target: Located, limit: int, visible_only: bool) -> Queried: ...
@reads
def links(*, query: str | None, unique: bool, limit: int) -> FoundLinks: ...
@reads
def page_info() -> Json: ...
@reads
def records(*, skip: int, budget: int) -> Records: ...
@acts
def collect(*, token: str, rewind: bool) -> Json | None: ...
@acts
def collect_more(*, token: str, by: float) -> Json | None: ...


# Files, and the viewport.


class PdfPart(TypedDict):
    state: Literal["fetching", "fetched", "failed", "too_large"]
    size: int
    base64: str


class UploadTarget(PickedOne):
    tag: str
    is_input: bool
    clicks: bool = False
    """Whether a click on it may open a chooser."""
    accept: str = ""
    taker: Literal["element", "page"] | None = None
    """What accepts files that are dragged onto it."""
    has_entries: bool = False
    """Whether a file that is built in the page has an entry, as one from the disk has."""


class UploadState(TypedDict):
    hasInput: bool
    accept: str
    answered: bool
    named: bool


@acts
def begin_upload(*, count: int) -> UploadTarget: ...
@reads
def upload_state() -> UploadState: ...
@acts
def mark_file_input(*, mark: str) -> bool: ...
@reads
def stop_listening_for_input() -> None: ...
@acts
def add_upload_part(*, index: int, base64: str) -> None: ...
@acts
def drop_files() -> Json: ...
@acts
def deliver_files(*, files: Sequence[Json], drops: bool) -> Literal["element", "page"] | None: ...
@reads
def fetch_pdf(*, most: int) -> None: ...
@reads
def fetched_pdf(*, offset: int) -> PdfPart: ...
@reads
def viewport() -> Json: ...


# Waiting.


SelectorState = Literal["present", "visible", "absent"]


class SelectorPresence(Result):
    count: int
    visible: int
    first: Element | None
    stale_ref: str | None = None
    re_resolved: bool | None = None

    def is_in(self, state: SelectorState) -> bool:
        return {"present": self.count, "visible": self.visible, "absent": not self.count}[state] > 0


class Activity(Result):
    digest: str
    """Of the document and its text."""
    undrawn: bool
    """Whether it is empty, and has scripts that may yet fill it."""
    busy: str | None
    """What shows that it is at work."""


Tracker = Literal["whole", "late"]
"""Whether the script that follows a document's work has been there from its start."""


class Alerts(TypedDict):
    announced: list[str]
    invalidFields: list[str]


class Quiet(TypedDict):
    pauseMs: float
    """When to ask again. 0 once the page has settled."""
    settledMs: int
    mutations: int
    edited: bool
    pending: list[str]
    announced: list[str]
    selection: str | None
    opened: NotRequired[list[str]]
    invalidFields: NotRequired[list[str]]
    """These two come with the last look."""
    errors: list[str]
    failed: list[str]
    undone: str | None
    """How the page undid the action, if it did."""
    opens: str | None
    """A link that the action sent to a new tab."""


@reads
def selector_presence(*, target: Located) -> SelectorPresence: ...
@reads
def text_presence(
    *, target: Located | None, texts: Sequence[str], case_sensitive: bool, send_text: bool
) -> Json: ...
@reads
def activity(*, target: Located | None) -> Activity: ...
@reads
def watch(*, id: str, follows: bool) -> Tracker | None: ...
@reads
def drawn(*, afresh: bool) -> bool: ...
@reads
def alerts() -> Alerts: ...
@reads
def stay() -> None: ...
@reads
def quiet(*, quiet_ms: float, last: bool, busy: bool) -> Quiet | None: ...


# Named secrets.


@reads
def secret_field(*, token: str) -> str: ...
@reads
def admit_script() -> None: ...
@reads
def legible_text() -> str: ...


# The banner of a hand-over. Both may run any number of times.


@reads
def show_banner(*, id: str, reason: str) -> str | None: ...
@reads
def remove_banner() -> None: ...


# Actions. Those that `Hands.run` is given may stop halfway with a `Need`, and go on at `resume`.

InvalidFields = list[dict[str, str | None]]


class Point(Result):
    """In CSS pixels of the viewport."""

    x: int | float = Field(union_mode="left_to_right")
    y: int | float = Field(union_mode="left_to_right")


class Clicking(TypedDict):
    button: Button
    count: int
    modifiers: int


class Link(TypedDict):
    """One that page_js took from a click, for the server to open."""

    url: str
    referrer: str
    policy: str


class Need(TypedDict, total=False):
    """One of a pause, the pointer `at` a point (with a `count`, a click), a key, or text."""

    pauseMs: float
    at: dict[str, float]
    foreignFrames: bool
    drag: Literal["enter", "over", "drop", "cancel"]
    """With `at`: a step of dragging files there."""
    button: Button
    count: int
    modifiers: int
    stroke: Json
    portable: bool
    character: str
    text: str


class Pointed(PickedOne):
    real: bool = Field(False, exclude=True)
    at: Point | None = Field(None, exclude=True)
    unseen: bool = Field(False, exclude=True)
    """Whether a frame that cannot be looked into got the input."""


class ClickDone(Pointed):
    clicked: Element
    url_before: Address
    control: Element | None = None
    covered_by: str | None = None
    invalid: InvalidFields | None = None
    opens_in_new_tab: str | None = None
    hidden: bool | None = Field(None, exclude=True)
    pressed_only: bool | None = Field(None, exclude=True)
    chooser: bool = Field(False, exclude=True)


class HoverDone(Pointed):
    hovered: Element
    hover_applied: bool | None = Field(None, exclude=True)
    covered_by: str | None = None


class ScrollDone(Result):
    scroll_y: int | None = None
    page_height: int | None = None
    viewport: int | None = None
    moved: int | None = None
    box: str | None = None
    """What scrolled, if it was not the page."""
    scrolled_to: Element | None = None
    re_resolved: bool | None = None


class Submission(Result):
    url_before: Address | None = None
    submitted: bool | None = None
    has_form: bool | None = None
    by_script: bool = Field(False, exclude=True)


class FillDone(PickedOne, Submission):
    filled: Element
    reformatted: bool = Field(False, exclude=True)


class FieldSet(PickedOne):
    tag: str
    type: str | None
    reformatted: bool = Field(False, exclude=True)
    undone: list[int | None] = Field([], exclude=True)
    """The rows of earlier fields whose values the page has dropped."""


class Option(Result):
    value: str
    text: str


class Selected(Result):
    selected: Option | None
    re_resolved: bool | None = None


class KeyDone(Result):
    target: dict[str, str]
    default_prevented: bool
    invalid: InvalidFields | None = None
    re_resolved: bool | None = None
    secret: bool = Field(exclude=True)
    presses: int = Field(exclude=True)
    unseen: bool = Field(exclude=True)
    matches: int | None = Field(None, exclude=True)
    active_element: dict[str, str] | None = Field(None, exclude=True)
    dropped: bool = Field(False, exclude=True)
    copied: dict[str, str] | None = Field(None, exclude=True)
    pasted: bool | None = Field(None, exclude=True)


class TextSelected(PickedOne):
    selected: str
    editable: bool


class TypeDone(PickedOne):
    inserted: int
    value_matches: bool
    length: int
    kind: str
    value: str | None = None
    hidden: bool | None = None
    invalid: InvalidFields | None = None
    sent: int = Field(exclude=True)
    proxy: bool = Field(False, exclude=True)
    """Whether the field only takes the keys of an editor, whose text it does not hold."""


class FieldAfter(Result):
    tag: str
    value: str | None
    value_length: int


class TextEntered(PickedOne):
    target: Element
    unseen: bool
    after: FieldAfter | None = None
    sent: int | None = None
    landed: bool = False
    changed: bool = False
    edited: bool = False
    elsewhere: bool = False
    full: bool = False


@acts
def resume(*, token: str, covered: str | None) -> Json | None: ...
@acts
def click(*, strict: bool, how: Clicking) -> ClickDone: ...
@acts
def click_point(*, point: Json, how: Clicking) -> ClickDone: ...
@acts
def hover() -> HoverDone: ...
@acts
def scroll(*, pixels: float, within: bool) -> ScrollDone: ...
@acts
def fill(*, value: str, submit: bool) -> FillDone: ...
@acts
def set_field(*, value: str, row: int, within: str | None) -> FieldSet: ...
@acts
def submit_fields() -> Submission: ...
@acts
def select_option(*, option: str) -> Selected: ...
@acts
def select_text(*, text: str, occurrence: int) -> TextSelected: ...
@acts
def press_key(
    *, stroke: Json, repeat: int, command: str | None, clip: Mapping[str, str] | None
) -> KeyDone: ...
@acts
def type_(*, strokes: Sequence[Json], clear: bool, delay_ms: float, submit: bool) -> TypeDone: ...
@acts
def enter_text(*, text: str, strokes: Sequence[Json] | None, clear: bool) -> TextEntered: ...


# A drag: each of these prepares for it, and leaves a witness under a `token`.


class Aim(Picked):
    element: Element
    at: Point
    unseen: bool
    """Whether a frame that cannot be looked into will get the input."""
    foreign_frames: bool = False


@reads
def guard_input(*, at: tuple[float, float] | None, text: bool, follow: bool) -> None: ...
@reads
def aim_at_element(*, presses: bool) -> Aim: ...
@reads
def aim_at_point(*, x: float, y: float, presses: bool) -> Aim: ...
@reads
def choose_element() -> Aim: ...
@reads
def ask_witness(*, token: str, question: str, last: bool) -> Json | None: ...


# Screenshots, the page's own recorder, and the agent's scripts.


class Framed(TypedDict):
    box: dict[str, float]
    cut: bool
    reResolved: NotRequired[bool]


class ScreenshotView(TypedDict):
    width: int
    height: int
    density: float
    veils: int
    inner: str | None
    """A large box that scrolls, and hides some of its content."""


@reads
def frame_element() -> Framed: ...
@reads
def begin_screenshot(*, restricted: bool, full_page: bool = False) -> ScreenshotView: ...
@reads
def end_screenshot() -> None: ...
@acts
def capture_start(*, include_query: bool) -> int | None: ...
@reads
def capture_read(*, kind: str, most: int, clear: bool) -> Json: ...
@reads
def network_entries(*, since_ms: float) -> Json: ...
@acts
def run_script(*, numbering: Json) -> Json: ...
@reads
def script_outcome(*, pending: object) -> Json: ...
