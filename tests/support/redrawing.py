"""Draws markup in tests/pages/redraws.html, and asks what refs reach there."""

import json
import re

_DRAW = "dispatchEvent(new CustomEvent('draw', {detail: %s}));"
_REACHED = "return %s.map((ref) => A.all(ref, null, {soft: true})[0]?.dataset.truth ?? null)"


async def draw(tab, html, how="replaced", refs=()):
    """`how` is replaced, recycled or keyed. Gives the item that each ref then reaches, or None."""
    scene = json.dumps(json.dumps({"html": html, "how": how}))
    return await tab.evaluate(_DRAW % scene + _REACHED % json.dumps(list(refs)))


async def meanings(tab):
    """The item of each control that has one, by its ref in a new snapshot."""
    text = (await tab.snapshot(interactive_only=True))["snapshot"]
    refs = re.findall(r"\[ref=(e\d+)\]", text)
    truths = await tab.evaluate(_REACHED.replace("soft: true", "") % json.dumps(refs))
    shown, in_dialog = await tab.evaluate(
        "['', 'dialog '].map((within) => A.all(within + '[data-truth]')"
        ".filter(A.visible).map((e) => e.dataset.truth))"
    )
    # A dialog that happens to cover the middle of the window is read first.
    dialog_first = in_dialog + [truth for truth in shown if truth not in in_dialog]
    assert [truth for truth in truths if truth] in (shown, dialog_first), text
    return {ref: truth for ref, truth in zip(refs, truths, strict=True) if truth}
