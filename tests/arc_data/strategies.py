"""Generated sidebars, and ways to damage a file."""

import copy

from hypothesis import strategies as st

from tests.arc_data.folders import encode, flat, item, root, sidebar_of, tab

KINDS = ["list", "list", "splitView", "tabGroup", "easel", "arcDocument", "notYetInvented"]
_PIECES = [*"<>&\"'\\`*_[]()#|~!$-+=. \n\t\r1aé🍮", "&amp;", "</A>", "<DL>", "<!--", "1. ", "    "]
awkward_text = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=6).map("".join)


@st.composite
def sidebars(draw):
    """Any graph of items, so with repeats, cycles, orphans and dangling ids; and its roots."""
    ids = [f"i{n}" for n in range(draw(st.integers(1, 12)))]
    children = st.lists(st.sampled_from([*ids, "dangling"]), max_size=4)
    items = {}
    for each in ids:
        title = draw(st.none() | awkward_text)
        if draw(st.booleans()):
            url = draw(st.none() | awkward_text.map("https://example.com/{}".format))
            items[each] = tab(title, url, draw(children), draw(st.none() | st.floats()))
        else:
            items[each] = item({draw(st.sampled_from(KINDS)): {}}, draw(children), title)
    spaces, roots = {}, ["top"]
    for n in range(draw(st.integers(1, 2))):
        markers = draw(st.permutations([({"pinned": {}}, f"p{n}"), ({"unpinned": {}}, f"u{n}")]))
        spaces[f"s{n}"] = {
            "title": draw(st.none() | awkward_text),
            "newContainerIDs": [each for pair in markers for each in pair],
        }
        roots += [f"p{n}", f"u{n}"]
    items |= {each: root(*draw(children)) for each in roots}
    document = sidebar_of({}, spaces, [{"default": {}}, "top"])
    shuffled = dict(draw(st.permutations(list(items.items()))))
    document["sidebar"]["containers"][1]["items"] = flat(shuffled)
    return document, items, roots


_VALUES = [None, True, 0, -1e300, 10**30, "", "i0", "\ud83d", [], {}, [[]], [{}, {}], {"tab": 1}]


def _slots(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _slots(value[key])


@st.composite
def damaged(draw, document):
    """`document` as bytes, with values replaced or removed, or with its bytes cut or changed."""
    if draw(st.integers(0, 4)) == 4:
        raw = encode(document)
        at = draw(st.integers(0, len(raw) - 1))
        return raw[:at] + draw(st.binary(max_size=2)) + draw(st.sampled_from([b"", raw[at + 1 :]]))
    document = copy.deepcopy(document)
    for _ in range(draw(st.integers(1, 3))):
        if slots := list(_slots(document)):
            holder, key = slots[-1 - draw(st.integers(0, len(slots) - 1))]
            if draw(st.booleans()):
                del holder[key]
            else:
                holder[key] = copy.deepcopy(draw(st.sampled_from(_VALUES)))
    return encode(document)
