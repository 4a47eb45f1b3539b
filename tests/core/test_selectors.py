import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.selectors import (
    Candidate,
    Form,
    InvalidSelector,
    Selector,
    is_plain_words,
    parse,
    ranked,
)
from tests.support.selectors import selector_like


@pytest.mark.parametrize(
    ("source", "selector"),
    [
        ("a[href='x=y']", Selector(Form.CSS, "a[href='x=y']")),
        ("Text=Save", Selector(Form.CSS, "Text=Save")),
        ('text= "Save" ', Selector(Form.TEXT, "Save")),
        ("""label='"Save"'""", Selector(Form.LABEL, '"Save"')),
        ('text="Oak" or "Ash"', Selector(Form.TEXT, '"Oak" or "Ash"')),
        ("e12", Selector(Form.REF, "e12")),
        (" @e12", Selector(Form.REF, "e12")),
        ("[ref=e12]", Selector(Form.REF, "e12")),
        ("e12 > a", Selector(Form.CSS, "e12 > a")),
        ("label=a=b", Selector(Form.LABEL, "a=b")),
        ("placeholder=Search", Selector(Form.PLACEHOLDER, "Search")),
        ("ref=e12", Selector(Form.REF, "e12")),
        ("role=Button", Selector(Form.ROLE, "button")),
        ("role=link [ name ~= more news ]", Selector(Form.ROLE, "link", "more news", True)),
        (r'role=tab[name="a \"b\" ]"]', Selector(Form.ROLE, "tab", 'a "b" ]')),
        ("role=tab[name='']", Selector(Form.ROLE, "tab", "")),
    ],
)
def test_each_form_is_read(source, selector):
    assert parse(source) == selector


@pytest.mark.parametrize(
    "source",
    [
        "",
        'text=""',
        "text= ",
        "ref=12",
        "role=1",
        "role=tab[level=2]",
        "role=a[name=x][b]",
        "a" * 10_001,
    ],
    ids=lambda source: source[:20],
)
def test_a_malformed_selector_is_refused(source):
    with pytest.raises(InvalidSelector):
        parse(source)


@given(selector_like)
def test_any_string_gives_a_parse_or_an_error_with_a_remedy(source):
    try:
        assert parse(source).value
    except InvalidSelector as error:
        assert error.cause and error.remedy


@given(st.text())
def test_any_name_survives_quoting(name):
    quoted = name.replace("\\", "\\\\").replace('"', '\\"')
    assert parse(f'role=button[name="{quoted}"]').name == name


@given(st.lists(st.builds(Candidate, st.booleans(), st.booleans())))
def test_ranking_is_a_stable_total_order(candidates):
    groups = [(True, True), (True, False), (False, True), (False, False)]
    assert ranked(candidates) == [
        index
        for group in groups
        for index, candidate in enumerate(candidates)
        if candidate == Candidate(*group)
    ]


@pytest.mark.parametrize("source", ["Sign in", "Yes, delete it.", "保存", "Total: 5"])
def test_plain_words_are_told_from_selectors(source):
    assert is_plain_words(source)


@pytest.mark.parametrize(
    "source", ["#save", "div.row", "a:hover", "text=Save", "@e12", "ul > li", " "]
)
def test_a_selector_is_not_taken_for_plain_words(source):
    assert not is_plain_words(source)
