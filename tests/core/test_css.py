import pytest

from arc_core.css import require_plausible
from arc_core.selectors import InvalidSelector

VALID = [
    *("*", "#a.b>c+d~e, f", "a[href^='//x?y=1']", '[data-x="]"][y = z i]', "svg|a", "[*|href]"),
    *("li:nth-child(2n + 1 of .a)", "li:nth-child(-n+3)", "p:has(> a, + b)", ":is()", ".é .🍐"),
    *(r"#\31 a", r".w-1\/2.md\:flex", "a::before", "p:first-child", "a /* b */ c", "& > p"),
    *("input:not([type=hidden]):focus-visible", "my-tag::part(x)", ":lang(en)", ".-a", "[a|=b]"),
]
INVALID = [
    *("a >", "> a", "a,", "a,,b", "a >> b", "##a", "#1a", "a.", "a:", "[", "a[b=]", "a[b=1]"),
    *("a[b='c]", "//div", "css=a", "a(", "a)", "div(1)", "a:has-text('x')", "a:visible", "<<<"),
    *("Welcome!", "a{}", "[[a]]", "1a"),
]


@pytest.mark.parametrize("selector", VALID)
def test_valid_css_passes(selector):
    assert require_plausible(selector) is None


@pytest.mark.parametrize("selector", INVALID)
def test_a_plain_mistake_is_refused(selector):
    with pytest.raises(InvalidSelector):
        require_plausible(selector)
