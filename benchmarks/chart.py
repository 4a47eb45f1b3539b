"""Small bar charts in one SVG, each on a scale of its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

_COLOURS = {"ours": "#0b62d6", "arc": "#93bdf2"}
_PEER_COLOUR = "#9aa1a9"
_COLUMNS = 2
_WIDTH, _HEIGHT, _MARGIN = 450, 112, 20
_LABEL, _LONGEST_BAR, _LINE = 140, 170, 18


@dataclass(frozen=True)
class Bar:
    key: str
    label: str
    value: float | None
    text: str


def chart(panels: Mapping[str, Sequence[Bar]]) -> str:
    width = _COLUMNS * _WIDTH + _MARGIN
    height = -(-len(panels) // _COLUMNS) * _HEIGHT + 3 * _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="system-ui, sans-serif" font-size="12" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{_MARGIN}" y="26" fill="#59636e">'
        "Shorter is better. Each panel has its own linear scale.</text>",
    ]
    for index, (title, bars) in enumerate(panels.items()):
        row, column = divmod(index, _COLUMNS)
        corner = f"{_MARGIN + column * _WIDTH} {3 * _MARGIN + row * _HEIGHT}"
        parts += [f'<g transform="translate({corner})">', *_panel(title, bars), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _panel(title: str, bars: Sequence[Bar]) -> Iterator[str]:
    yield f'<text font-size="13" font-weight="600">{escape(title)}</text>'
    longest = max((bar.value or 0 for bar in bars), default=0)
    for index, bar in enumerate(bars):
        top = 10 + index * _LINE
        length = max(1, bar.value / longest * _LONGEST_BAR) if bar.value else 0
        colour = _COLOURS.get(bar.key, _PEER_COLOUR)
        yield f'<text y="{top + 11}">{escape(bar.label)}</text>'
        yield f'<rect x="{_LABEL}" y="{top}" width="{length:.1f}" height="13" fill="{colour}"/>'
        yield f'<text x="{_LABEL + length + 5:.1f}" y="{top + 11}">{escape(bar.text)}</text>'
