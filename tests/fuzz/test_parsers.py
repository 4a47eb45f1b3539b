"""Whatever a parser is given, it answers or raises its own error.

Selectors, origin rules, scripts, the sidebar and the archive are fuzzed beside their other tests.
"""

import asyncio
import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from arc_core import bodies, keys, urls, wire
from arc_core.addresses import address_of
from arc_core.arc_data.profiles import name_profiles
from arc_core.errors import ToolError
from arc_core.markdown_parts import Bookmark
from arc_core.redaction import redact_urls_in
from arc_core.snapshot_parts import Cursor
from arc_server.browsers.apple.window_record import WindowRecord
from arc_server.browsers.chromium.extension import bundle
from arc_server.browsers.chromium.extension.listener import Listener
from arc_server.browsers.chromium.extension.pairing import TokenFile
from arc_server.browsers.page_script import read_envelope
from arc_server.clock import Clock
from arc_server.config import SETTINGS, ChromiumSettings, ConfigurationError, ServerSettings
from arc_server.sharing.ownership import Ownership
from arc_simulator.host import Refused
from arc_simulator.transcript import file as transcripts
from tests.arc_data.strategies import damaged
from tests.support.extension import reserved_ports

pytestmark = pytest.mark.hypothesis

fewer = settings(max_examples=settings().max_examples // 4)
DEAD_RUN = "4000000000-1"


def spelt_from(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=8).map("".join)


url_like = spelt_from(
    *["http://", "https:", "file://", "blob:", "view-source:", "data:", "about:", "xn--", "a.b"],
    *["[", "]", "::", "::ffff:1.2.3.4", ":80", ":99999", "@", "%", "%00", "%ff", "0x7f", "\0"],
    *"/\\.?#。ß \t",
)


@given(spelt_from("Meta", "shift", "+", "Enter", "F1", "a", "İ", "\0", " ", "🍮"))
def test_keys(chord):
    try:
        assert keys.parse(chord).key
    except keys.UnknownKey as error:
        assert error.remedy


@pytest.mark.parametrize("kind", [Cursor, Bookmark])
@given(text=spelt_from("e1+", "a.", ".", "+", "0", "7", "9" * 9, "٣", "\n"))
def test_cursors(kind, text):
    try:
        written = str(kind.parse(text))
    except ToolError as error:
        assert error.code == "bad_cursor"
    else:
        assert str(kind.parse(written)) == written


@given(url_like)
def test_urls(text):
    address = address_of(text)
    with suppress(urls.InvalidUrl):
        # The guardrails judge one spelling, and the browser is given the other.
        assert address_of(urls.absolute(text)) == address
    assert len(redact_urls_in(text)) <= len(text)


@given(spelt_from('"token"', "password", "<input ", "<meta ", "value=", *"\"':=&>\\ ", "aZ9" * 12))
def test_bodies(body):
    masked, count = bodies.mask(body)
    assert count or masked == body


@given(damaged({"profile": {"info_cache": {"Default": {"name": "Home"}}}}))
def test_the_names_of_profiles(raw):
    (profile,) = name_profiles(["Default"], raw)
    assert profile.folder == "Default"


_ENVELOPE = {"title": "T", "url": "about:blank", "ready": "complete", "document": "1-2"}
_ENVELOPE |= {"leaving": False, "fault": {"code": "no_match", "message": "M", "details": {}}}


@given(damaged(_ENVELOPE), st.booleans())
def test_envelopes(raw, in_array):
    text = raw.decode(errors="replace")
    try:
        reply = read_envelope([text] if in_array else text, "1", "unpinned")
    except ToolError as error:
        assert error.code == "garbled_reply"
    else:
        assert {type(reply.tab.title), type(reply.tab.url), type(reply.document)} == {str}
        assert not reply.fault or isinstance(reply.fault.details, dict)


_STEP = {"reads": [{"page": "ping", "answer": 1}], "events": [{}], "during": "click"}
_TRANSCRIPT = {"version": 1, "scenario": "s", "source": "arc", "tools": ["click"]}
_TRANSCRIPT |= {"steps": [_STEP, _STEP | {"action": {"event": "open", "error": "No"}}]}


@given(damaged(_TRANSCRIPT))
@example(b"[" * 200_000)
@example(b"version: &v [*v]")
def test_transcripts(tmp_path_factory, raw):
    path = tmp_path_factory.getbasetemp() / "transcript.yaml"
    path.write_bytes(raw)
    try:
        assert transcripts.load(path).steps[0].action is None
    except Refused as refusal:
        assert str(path) in str(refusal)


_SETTING = spelt_from(
    *["0", "1", "-1", "1e999", "nan", "9" * 5000, "true", ",", "-", "~", "~nobody-here/", "[", "{"],
    *["lean", "a.b", "*.", "/", "x" * 300, "\udcff", "²", "65536"],
).filter(lambda text: "\0" not in text)


@given(st.sampled_from([(kind, name) for kind in SETTINGS for name in kind.variables()]), _SETTING)
@example((ServerSettings, "ARC_MCP_STATE_DIR"), "~nobody-here")
@example((ChromiumSettings, "ARC_MCP_PROFILE_DIR"), "~nobody-here")
def test_settings(variable, value):
    kind, name = variable
    with patch.dict(os.environ, {name: value}, clear=True):
        try:
            kind.load()
        except ConfigurationError as error:
            assert name in str(error)


_SESSION = {"owned": ["A"], "currentTabId": "A", "updatedAt": datetime.now(UTC).isoformat()}
_LEASE = {"sessionId": DEAD_RUN, "label": "other", "ttlMs": 1, "expiresAtMs": 10**15}


@fewer
@given(
    damaged({"version": 1, "label": "me", "sessions": {DEAD_RUN: _SESSION}}),
    damaged({"version": 1, "leases": {"B": _LEASE}}),
    damaged({"windowId": "W", "placed": True, "placement": "minimized", "createdBy": "me"}),
)
async def test_state_files(tmp_path_factory, label_file, leases, window):
    folder = tmp_path_factory.mktemp("state")
    (folder / "leases").mkdir()
    (folder / "me.json").write_bytes(label_file)
    (folder / "leases/tabs.json").write_bytes(leases)
    (folder / "agent-window.json").write_bytes(window)
    ownership = Ownership(folder, "me", "arc", Clock())

    await ownership.inherit()
    await ownership.adopt("B")
    try:
        await ownership.claim("B", 1000)
    except ToolError as error:
        assert error.code == "state_unwritable"  # The version has become a later one.
    await ownership.forget(["A"])
    entry = WindowRecord(ServerSettings(state_dir=folder), Clock()).read()

    assert ownership.current == "B"
    assert entry is None or (entry.window_id and wire.encode([entry.placement, entry.created_by]))


@pytest.fixture(scope="module")
async def listener(tmp_path_factory):
    token = TokenFile(tmp_path_factory.mktemp("state"))
    token.ensure()
    with reserved_ports(1) as ports:
        listener = Listener(ports, token, "me", Clock())
        listener.listen()
        yield listener
        await listener.aclose()


@fewer
@given(damaged({"nonce": "a" * 64, "proof": "b" * 64, "profile": "home", "build": "1"}))
async def test_the_extensions_handshake(listener, hello):
    address = f"ws://127.0.0.1:{listener.port}/"
    async with asyncio.timeout(60), connect(address, origin=bundle.origin(), proxy=None) as socket:
        assert "nonce" in json.loads(await socket.recv())
        await socket.send(hello)
        with pytest.raises(ConnectionClosed) as closed:
            await socket.recv()

    # 1011 would be an exception in the listener.
    assert closed.value.rcvd.code in (1000, 4001)
