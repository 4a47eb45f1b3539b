"""What release 0.1.0 stored. It wrote the files of samples/ itself, on the simulator.

`extension.json` was read off its extension in Chromium.
"""

import hmac
import json
import shutil
from pathlib import Path

import pytest
from websockets.asyncio.client import connect

from arc_core.audit import Entry
from arc_server.browsers.apple.window_record import WindowRecord
from arc_server.browsers.chromium.extension.errors import Outdated
from arc_server.browsers.chromium.extension.listener import Listener
from arc_server.browsers.chromium.extension.pairing import TokenFile
from arc_server.clock import Clock
from arc_server.config import ServerSettings
from arc_server.frontends.cli.carry_over import RefsFile
from arc_server.guardrails.audit_log import AuditLog
from arc_server.sharing.files import Record
from arc_server.sharing.leases import LeaseFile
from arc_server.sharing.ownership import LabelFile, Ownership, RunRecord
from arc_simulator.transcript.file import dumps, load
from tests.released.record import released
from tests.support.agent import agent_in_process
from tests.support.extension import reserved_ports

SAMPLES = Path(__file__).with_name("samples")


def stored(name):
    return json.loads((SAMPLES / "state" / name).read_text())


@pytest.fixture
def state(tmp_path):
    folder = shutil.copytree(SAMPLES / "state", tmp_path / "state")
    (folder / "extension-token").chmod(0o600)  # Git keeps no such mode.
    return folder


@pytest.mark.parametrize(
    ("name", "layout"),
    [("shell.json", LabelFile), ("leases/tabs.json", LeaseFile), ("calls/refs.json", RefsFile)],
)
async def test_a_record_is_read_and_written_back_whole(state, name, layout):
    async with Record(state / name, layout, Clock()).changing() as contents:
        assert not contents.model_extra, "a key is kept, but no longer understood"

    assert json.loads((state / name).read_text()) == stored(name)


@pytest.mark.parametrize("label", ["shell", "shopper"])
async def test_a_label_inherits_its_tabs(state, label, monkeypatch):
    monkeypatch.setattr(RunRecord, "expired", False)  # The samples are over a week old.
    (run,) = stored(f"{label}.json")["sessions"].values()
    ownership = Ownership(state, label, "arc", Clock())

    await ownership.inherit()

    assert (list(ownership.owned), ownership.current) == (run["owned"], run["currentTabId"])


def test_no_ref_is_given_a_second_time(state):
    assert Record(state / "calls/refs.json", RefsFile, Clock()).read().ledger().next == 4


def test_the_agent_window_is_remembered(state):
    record = WindowRecord(ServerSettings(state_dir=state), Clock())

    window = record.read()

    assert window.window_id == stored("agent-window.json")["windowId"]
    assert window.placed and window.created_by == "shell"
    assert record.last_selected() == stored("agent-window.selected")["tabId"]


def test_the_pairing_token_stays(state):
    assert TokenFile(state).ensure() == (SAMPLES / "state/extension-token").read_text().strip()


async def test_the_releases_extension_is_asked_to_update(state):
    """This is its handshake. Any other refusal would send the user to pair again."""
    old, token = released("samples/extension"), TokenFile(state)
    with reserved_ports(1) as (port,):
        listener = Listener([port], token, "writer", Clock())
        listener.listen()
        try:
            async with connect(f"ws://127.0.0.1:{port}/", origin=old["origin"], proxy=None) as peer:
                theirs, ours = json.loads(await peer.recv())["nonce"], "e" * 64
                statement = f"arc-control|extension|{port}|{theirs}|{ours}".encode()
                proof = hmac.digest(token.read().encode(), statement, "sha256").hex()
                identity = {"profile": old["storage"]["name"], "build": old["build"]}
                await peer.send(json.dumps({"nonce": ours, "proof": proof} | identity))
                await peer.wait_closed()

            assert peer.close_code == 4002, "its popup takes only this code for `outdated`"
            with pytest.raises(Outdated, match=r"extension install.*reload.*stays paired"):
                await listener.connection()
        finally:
            await listener.aclose()


async def test_a_pause_still_holds(state, tmp_path):
    async with agent_in_process({"HOME": str(tmp_path)}, state_dir=state) as agent:
        assert (await agent.fails("list_tabs"))["code"] == "paused"


def test_the_audit_log_goes_on_in_the_same_form(tmp_path):
    path = Path(shutil.copy(SAMPLES / "audit.jsonl", tmp_path))
    before = path.read_bytes()
    old = [json.loads(line) for line in before.splitlines()]

    log = AuditLog(path)
    for line in old:
        log.record(Entry(line["tool"], line["tab"], line["origin"], line["error"]))

    after = path.read_bytes()
    new = [json.loads(line) for line in after[len(before) :].splitlines()]
    assert after.startswith(before)
    assert [line | {"time": ""} for line in new] == [line | {"time": ""} for line in old]


def test_a_transcript_is_read_whole():
    path = SAMPLES / "sign-in.yaml"

    assert dumps(load(path)) == path.read_text(encoding="utf-8")
