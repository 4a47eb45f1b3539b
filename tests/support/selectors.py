"""Strings that are selectors, or nearly."""

from hypothesis import strategies as st

_PREFIXES = ["", "@", "[ref=", "text=", "label=", "placeholder=", "ref=", "role=", "role=tab[name="]
_PIECES = ["e1", "tab", "[", "]", "name", "=", "~=", '"', "'", "\\", " ", "\n", "0"]

selector_like = st.builds(
    lambda prefix, pieces: prefix + "".join(pieces),
    st.sampled_from(_PREFIXES),
    st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=6),
)
