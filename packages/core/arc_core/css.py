"""Mistakes in a CSS selector that can be told without a page. What passes may still be wrong."""

import re

from arc_core.selectors import InvalidSelector

_OPAQUE = re.compile(
    r"""\\(?:[0-9a-fA-F]{1,6}\s?|.)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|/\*.*?\*/""", re.DOTALL
)
_NAME = r"(?:[\w-]|[^\x00-\x7f])+"
_ATTRIBUTE = re.compile(
    rf'\[\s*(?:\*?\|)?{_NAME}\s*(?:[~|^$*]?=\s*(?:"|(?!-?[0-9]){_NAME})(?:\s*[iIsS])?\s*)?\]'
)
_MISTAKE = re.compile(
    r"""[\[\]"'/=!@$%^;{}<?`\\]"""
    r"|[.#](?![A-Za-z_-]|[^\x00-\x7f])|:(?![:A-Za-z-])|:::"
    r"|[>+~,]\s*(?:$|[,)])|[>+~]\s*[>+~]|^\s*[>+~,0-9]"
    r"|(?<![\w-])\(|(?:^|[^:\w-])[\w-]+\("
    # Those of jQuery and Playwright.
    r"|:(?:has-text|text|text-is|text-matches|contains|visible|hidden|eq|first|last|nth-match)"
    r"(?![\w-])"
)


def require_plausible(selector: str) -> None:
    """Raises `InvalidSelector`."""
    plain = _OPAQUE.sub(lambda found: {"\\": "x", "/": ""}.get(found[0][0], '"'), selector)
    plain = _ATTRIBUTE.sub(".x", plain)
    if _MISTAKE.search(plain) or plain.count("(") != plain.count(")"):
        raise InvalidSelector(
            f"{selector[:200]} is not CSS.",
            remedy='Use ref=e12, text=Sign in, label=Email, role=button[name="Save"] or CSS.',
        )
