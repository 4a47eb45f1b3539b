"""Pictures of a tab."""

import asyncio
from contextlib import nullcontext
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from arc_core import snapshot
from arc_core.errors import InvalidArguments
from arc_core.snapshot_parts import fitted
from arc_server.browsers.driver import Area
from arc_server.calls.arguments import Saving, Text, TimeoutMs
from arc_server.calls.call import Call
from arc_server.calls.results import Image, Result
from arc_server.calls.tool import Effect, Family, Saves, tool
from arc_server.guardrails.policy import Guardrails
from arc_server.page import labels, ops, screenshots
from arc_server.page.driven import DrivenPage
from arc_server.page.named_secrets import require_none_shown
from arc_server.page.page import Page
from arc_server.page.snapshots import DEFAULT_CHARS, SnapshotView, read_tree
from arc_server.page.targets import Nth, Target

_LEGIBLE_SCALE = 0.4


class Screenshot(Saving):
    """Picture the viewport, the full page or one element, even in a background tab. Fitted to
    2000 px; scale is image pixels per CSS pixel."""

    selector: Text | None = None
    nth: Nth = 0
    exact: bool = False
    full_page: bool = False
    labels: bool = Field(False, description="Draw each control's ref on it.")
    format: Literal["png", "jpeg"] = "png"
    quality: Annotated[int, Field(ge=1, le=100)] = 80
    max_width: Annotated[int, Field(ge=16)] | None = None
    activate: bool = Field(False, description="Show the tab briefly. Rarely needed.")
    timeout_ms: TimeoutMs = 15000

    @model_validator(mode="after")
    def _as_the_file_is_named(self) -> Self:
        jpeg = (self.save_as or "").lower().endswith((".jpg", ".jpeg"))
        if jpeg and "format" not in self.model_fields_set:
            vars(self)["format"] = "jpeg"
        return self


class Truncated(Result):
    page_height: int
    captured_height: int


class Pictured(Result):
    scope: str
    format: str
    bytes: int
    width: int
    height: int
    scale: float
    truncated: Truncated | None = None
    hidden_frames: int | None = None
    re_resolved: bool | None = None
    snapshot: str | None = None
    """The lines of the controls that are labelled."""
    note: str | None = None
    image: Image | None = Field(exclude=True)

    def images(self) -> tuple[Image, ...]:
        return (self.image,) if self.image else ()


@tool(
    "Screenshot",
    Family.CDP,
    Effect.READS_PAGE,
    own_tab_only=True,
    gated=lambda args: args.activate,
    saves=Saves("image", ".png"),
)
async def screenshot(args: Screenshot, page: Page, rules: Guardrails, call: Call) -> Pictured:
    if args.selector is not None and args.full_page:
        raise InvalidArguments("Invalid arguments for screenshot. Give selector or full_page.")
    tab = await DrivenPage.of(page)
    await require_none_shown(page)
    async with page.browser.glimpse(page.id, call.report) if args.activate else nullcontext():
        framed = None
        if args.selector is not None:
            framed = await tab.run(ops.frame_element(), Target(args.selector, args.nth, args.exact))
        options = screenshots.PictureOptions(
            format=args.format,
            quality=args.quality,
            max_width=args.max_width,
            seconds=args.timeout_ms / 1000,
            full_page=args.full_page,
            box=await screenshots.box_in_tab(tab, Area(**framed["box"])) if framed else None,
            restricted=rules.restricts(changes=False),
        )
        picture = await screenshots.photograph(tab, options)
        lines = None
        if args.labels:
            picture, lines = await _with_labels(page, picture, args)
    wanted, taken = round(picture.wanted.h), round(picture.taken.h)
    return Pictured(
        scope="element" if framed else "full_page" if args.full_page else "viewport",
        format=picture.format,
        bytes=picture.bytes,
        width=picture.width,
        height=picture.height,
        scale=round(picture.scale, 4),
        truncated=Truncated(page_height=wanted, captured_height=taken) if taken < wanted else None,
        hidden_frames=picture.hidden_frames or None,
        re_resolved=framed.get("reResolved") if framed else None,
        snapshot=lines,
        note=_note(args, picture, cut=bool(framed and framed["cut"])),
        image=Image(picture.base64, f"image/{picture.format}"),
    )


async def _with_labels(
    page: Page, picture: screenshots.Picture, args: Screenshot
) -> tuple[screenshots.Picture, str]:
    whole = args.full_page or args.selector is not None
    view = SnapshotView(interactive_only=True, viewport_only=not whole, boxes=True)
    tree = await read_tree(page, view, {"budget": DEFAULT_CHARS, "uncovered": True})
    controls = labels.placed(picture, tree.nodes)
    drawn = await asyncio.to_thread(labels.labelled, picture, controls, args.quality)
    for node, _ in controls:
        del node.details["box"]
    lines = [snapshot.line(node) for node, _ in controls]
    return drawn, fitted(lines, DEFAULT_CHARS, "snapshot lists them all.", whole=tree.whole).text


def _note(args: Screenshot, picture: screenshots.Picture, *, cut: bool) -> str | None:
    notes = {
        "The PNG was too large for a client, so this is a JPEG.": picture.format != args.format,
        "A box that scrolls hides part of the element.": cut,
        f"An inner box that scrolls did not fit: {picture.inner}. Scroll it for the rest.": (
            picture.inner is not None
        ),
        "The far end is left out: scroll there and picture the viewport.": (
            picture.taken != picture.wanted
        ),
        "For legible text, picture the viewport or an element.": (
            picture.scale < _LEGIBLE_SCALE and args.max_width is None
        ),
    }
    return " ".join(note for note, applies in notes.items() if applies) or None
