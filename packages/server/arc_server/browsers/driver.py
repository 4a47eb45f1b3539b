"""`TabDriver`: one tab as a debugging protocol reaches it. No tool knows which protocol it is."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    asynccontextmanager,
    nullcontext,
)
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol, TypeVar

from arc_core.console_log import ConsoleLog
from arc_core.keys import Keystroke, Modifier
from arc_core.network_log import NetworkLog
from arc_server.browsers.errors import DialogOpen, TabCrashed, TabLoading, Unsupported
from arc_server.browsers.page_script import PageCall, PageReply
from arc_server.calls.results import Dialog

T = TypeVar("T")
Button = Literal["left", "right", "middle"]
LoadKind = Literal["data", "code", "frame"]
ImageFormat = Literal["png", "jpeg"]
Surveyed = Literal["done", "new roots", "unfinished"]

COMMAND_SECONDS = 15.0
MODIFIER_KEYS = ("Control", "Alt", "Meta", "Shift")
LARGEST_BODY = 4 * 2**20
"""Of a response that `Logs.body` can give."""

DRAWING_SECONDS = 15.0
"""How long one of the agent's own tabs goes on drawing after its last use."""

_LONGER_THAN_ANY_CALL = 120.0


@dataclass(frozen=True)
class LoadProgress:
    """How far the main frame has come. Each stage ends before the next does."""

    uncommitted: bool = False
    """The browser holds back every command for the page while this lasts."""
    parsing: bool = False
    fetching: bool = False


class TabState(ABC):
    """What the browser's events have said of a tab. A subclass calls `_changed` after each."""

    def __init__(self) -> None:
        self.dialog: Dialog | None = None
        self.crashed = False
        self.loading = LoadProgress()
        self.documents = 0
        """Counts the main frame's documents."""
        self.dropped_loads = 0
        """Counts its loads that ended with no new document, as one that becomes a download does."""
        self.no_content: int | None = None
        """The status, 204 or 205, if the latest navigation was answered with one."""
        self.closed_at: float | None = None
        """In seconds since 1970."""
        self._watchers: set[Callable[[], None]] = set()

    @property
    @abstractmethod
    def closed(self) -> bool:
        """Whether the tab has closed, or the driver has lost it."""

    @property
    @abstractmethod
    def has_answered(self) -> bool:
        """False for a page that has been asleep or blocked since the driver reached it."""

    def check(self) -> None:
        """Raise if the page is known to be unable to answer."""
        if self.dialog:
            raise DialogOpen(self.dialog)
        if self.crashed:
            raise TabCrashed

    async def until(self, condition: Callable[[], bool], seconds: float) -> bool:
        """Wait for a condition on this state. Ends early if the tab closes."""
        if condition() or self.closed:
            return condition()
        over = asyncio.Event()

        def look() -> None:
            if condition() or self.closed:
                over.set()

        timer = asyncio.get_running_loop().call_later(seconds, over.set)
        self._watchers.add(look)
        try:
            await over.wait()
        finally:
            timer.cancel()
            self._watchers.discard(look)
        return condition()

    async def unless(self, hopeless: Callable[[], bool], work: Awaitable[T]) -> T | None:
        """The result of `work`, or None if this state becomes `hopeless` first."""
        working = asyncio.ensure_future(work)
        watching = asyncio.create_task(self.until(hopeless, _LONGER_THAN_ANY_CALL))
        try:
            await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
            return None if not working.done() and watching.result() else await working
        finally:
            working.cancel()
            watching.cancel()

    @asynccontextmanager
    async def unless_held_back(self, patience: float) -> AsyncIterator[None]:
        """Raises `TabLoading` if a navigation begins, and holds back the block's commands."""

        def look() -> None:
            if not limit.expired():
                ends = limit.when() or asyncio.get_running_loop().time() + patience
                limit.reschedule(ends if self.loading.uncommitted else None)

        try:
            async with asyncio.timeout(None) as limit:
                self._watchers.add(look)
                yield
        except TimeoutError:
            if not limit.expired():
                raise
            raise TabLoading from None
        finally:
            self._watchers.discard(look)

    def _changed(self) -> None:
        for look in tuple(self._watchers):
            look()


class Chooser(Protocol):
    """A file chooser that was kept from showing."""

    @property
    def takes_several(self) -> bool: ...

    async def accept(self) -> str:
        """Its input's attribute of that name."""

    async def fill(self, paths: Sequence[Path]) -> None: ...

    async def hand_to_page(self) -> None:
        """Let page_js fill it. Only for a browser that refused `fill` with `no_file_access`."""


class FrameDriver(Protocol):
    @property
    def url(self) -> str:
        """Empty for the main frame, whose address is the tab's."""

    async def run(self, call: PageCall, document: str | None = None) -> PageReply:
        """Run an operation in the frame's isolated world, and only in `document` if given."""

    async def child(self, key: str, timeout: float) -> "FrameDriver | None":
        """The frame that page_js calls `key` here, or None if it has gone. Runs nothing in it."""

    async def survey(self, *, listeners: bool, hosts: bool, timeout: float) -> Surveyed:
        """Straight after page_js's `survey`: tell it of listeners, and of closed shadow roots."""

    async def set_files(self, mark: str, paths: Sequence[Path]) -> bool:
        """Fill the file input that has the attribute `mark`. False unless exactly one has it."""

    def choosing(self, opened: Callable[[Chooser], None]) -> AbstractAsyncContextManager[None]:
        """Meanwhile a synthetic click here may open a chooser, which goes to `opened` unseen."""


@dataclass(frozen=True)
class PointerEvent:
    """At a point of the viewport, in CSS pixels. `drag` moves with the left button held."""

    kind: Literal["move", "drag", "down", "up"]
    x: float
    y: float
    button: Button = "left"
    count: int = 1
    modifiers: Modifier = Modifier.NONE


@dataclass(frozen=True)
class DragEvent:
    """A step of the drag and drop that `RawInput.intercepting_drags` has taken over."""

    kind: Literal["enter", "over", "drop", "cancel"]
    x: float
    y: float
    files: Sequence[Path] = ()
    """With these it is a drag from outside the browser, for a driver that `drags_files`."""


@dataclass(frozen=True)
class KeyEvent:
    kind: Literal["down", "up"]
    stroke: Keystroke
    portable: bool = False
    """Whether Control does what Meta does for select all and undo, on a Mac too."""


@dataclass(frozen=True)
class TextInput:
    """Text that arrives with no key events, as from an input method."""

    text: str


InputEvent = PointerEvent | DragEvent | KeyEvent | TextInput


class RawInput(Protocol):
    async def perform(self, events: Sequence[InputEvent]) -> None:
        """Send them all at once, so that no press is left without its release."""

    def post(self, events: Sequence[InputEvent]) -> None:
        """The same without waiting, for clean-up."""

    def intercepting_choosers(self, opened: Callable[[], None]) -> AbstractContextManager[None]:
        """Meanwhile `opened` is called in place of showing a file chooser."""

    def intercepting_drags(self) -> AbstractContextManager[asyncio.Event]:
        """Meanwhile a drag and drop sets the event, and does not wait for the user's mouse."""


@dataclass(frozen=True)
class Area:
    """In CSS pixels of the document."""

    x: float
    y: float
    w: float
    h: float

    def within(self, other: "Area") -> "Area":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.w, other.x + other.w)
        return Area(x, y, right - x, min(self.y + self.h, other.y + other.h) - y)


@dataclass(frozen=True)
class Layout:
    scroll_x: float
    scroll_y: float
    width: float
    height: float
    zoom: float


@dataclass(frozen=True)
class Clip:
    area: Area
    zoom: float
    scale: float
    """Image pixels for each pixel of the device."""
    beyond_viewport: bool


@dataclass(frozen=True)
class Paper:
    """In inches."""

    width: float = 8.5
    height: float = 11.0
    landscape: bool = False


class Screen(Protocol):
    def drawing(self) -> AbstractContextManager[None]:
        """Meanwhile the tab draws frames, which a hidden one otherwise does not."""

    async def layout(self, timeout: float) -> Layout: ...

    async def screenshot(
        self, format: ImageFormat, quality: int, clip: Clip | None, timeout: float
    ) -> str:
        """In base64. With no `clip`, the viewport."""

    async def print_pdf(self, paper: Paper, timeout: float) -> bytes: ...


@dataclass(frozen=True)
class Device:
    """What a page is made to see. What is None is the browser's own."""

    width: int | None = None
    height: int | None = None
    mobile: bool = False
    color_scheme: Literal["light", "dark"] | None = None


class Emulation(Protocol):
    device: Device

    async def emulate(self, device: Device) -> None: ...


class Logs(Protocol):
    def feed(self, console: ConsoleLog, network: NetworkLog, *, keeps_bodies: bool) -> None:
        """Write to these logs from now on."""

    async def body(self, request_id: str) -> str | None:
        """None if the browser does not hold it."""


@dataclass(frozen=True)
class Load:
    kind: LoadKind
    method: str
    url: str
    """With no query."""


@dataclass(frozen=True)
class Popup:
    """A window or a tab that a page has asked for."""

    url: str
    by_user: bool


@dataclass(eq=False)
class TabActivity:
    """What has begun in a tab since `TabDriver.watching` did."""

    loads: dict[str, Load] = field(default_factory=dict)
    """Those still under way, but for what the page asks for again and again by itself."""
    popups: list[Popup] = field(default_factory=list)


class TabDriver(ABC):
    """A part that the protocol lacks is left as it is here, and raises `Unsupported`."""

    state: TabState
    main_frame: FrameDriver
    drags_files = False

    @abstractmethod
    async def catch_up(self) -> None:
        """Return once the page has dealt with all that was sent, unless it cannot answer now."""

    @abstractmethod
    async def answer_dialog(self, text: str, *, accept: bool) -> None:
        """Raises `NoDialog`."""

    def run_start_scripts(self) -> None:
        """Run `START_SCRIPTS` in the tab's documents, now and at the start of each new one."""
        return

    def emulate_focus(self) -> bool:
        """Make the page see itself as in front for a while. True if it did not before."""
        return False

    def keep_drawing(self) -> bool:
        """For the agent's own tab: `emulate_focus`, and frames at full speed for a while."""
        return self.emulate_focus()

    def watching(self) -> AbstractContextManager[TabActivity]:
        """For the length of an action. Where the protocol tells of none, it stays empty."""
        return nullcontext(TabActivity())

    @property
    def input(self) -> RawInput:
        raise Unsupported("This browser takes no real input.")

    @property
    def screen(self) -> Screen:
        raise Unsupported("This browser gives no pictures.")

    @property
    def emulation(self) -> Emulation:
        raise Unsupported("This browser cannot give a tab another size or colour scheme.")

    @property
    def logs(self) -> Logs:
        raise Unsupported("This browser does not tell of its console or its requests.")
