import base64
import json
import subprocess
import sys

import pytest

from arc_core.pictures import size_of
from arc_server.browsers import page_script
from arc_server.browsers.page_script import PageCall
from arc_simulator.cli import main
from arc_simulator.replay.player import Mismatch, Player
from arc_simulator.replay.replayer import Replayer
from arc_simulator.transcript import images
from arc_simulator.transcript.file import dumps, loads
from arc_simulator.transcript.requests import of_worker

TEXT = """
version: 1
scenario: small
source: simulator
steps:
- reads:
  - {event: loading, args: {tabId: TAB-1}, answer: false}
  - {event: tab, args: {tabId: TAB-1}, answer: before}
  - {page: ping, tabId: TAB-1, answer: {value: false}}
- action: {event: navigate, args: {tabId: TAB-1, url: "http://127.0.0.1:PORT-1/"}, answer: null}
  reads:
  - {event: tab, args: {tabId: TAB-1}, answer: "http://127.0.0.1:PORT-1/"}
  - {page: markTab, tabId: TAB-1, args: {nonce: NONCE-1}, answer: {value: NONCE-1}}
- action: {event: close, args: {tabId: TAB-1}, answer: null}
"""
SITE = "http://127.0.0.1:4321/"


def line(op, window="WINDOW-1", **args):
    return {"id": 1, "op": op, "args": {"windowId": window, "tabId": "TAB-1", **args}}


def page_line(op, *, install=False, **args):
    source = page_script.expression(PageCall(op, args), page_script.new_call_id(), install=install)
    return line("execute", source=source)


@pytest.fixture
def player():
    return Player(loads(TEXT))


def answer(player, sent):
    return player.play(of_worker(sent)).outcome["answer"]


def test_a_read_is_answered_however_often_and_by_whichever_window_it_comes(player):
    assert [answer(player, line("tab", f"WINDOW-{n}")) for n in range(3)] == ["before"] * 3
    answer(player, line("navigate", url=SITE))
    assert [answer(player, line("tab")), answer(player, line("loading"))] == [SITE, False]
    answer(player, line("close"))
    assert player.failure is None


def test_a_page_call_matches_whatever_source_and_nonce_it_comes_with(player):
    answer(player, line("navigate", url=SITE))
    nonce = "0123456789abcdef" * 2

    for install in (True, False):
        assert answer(player, page_line("markTab", install=install, nonce=nonce))["value"] == nonce


@pytest.mark.parametrize(
    ("sent", "in_diff"),
    [
        ([line("close")], "+event: close"),
        ([line("navigate", url=SITE)] * 2, "-event: close"),
        ([line("navigate", url=f"{SITE}other")], "PORT-1/other"),
        ([line("tab", tabId="TAB-2")], "-args: {tabId: TAB-1}\n+args: {tabId: TAB-2}"),
        ([page_line("markTab", nonce="too early")], "+page: markTab"),
        ([line("navigate", url=SITE), line("close"), line("close")], "after 2 of 2 actions"),
    ],
)
def test_a_request_out_of_place_is_a_mismatch_and_ends_the_replay(player, sent, in_diff):
    for matching in sent[:-1]:
        answer(player, matching)

    for refused in (sent[-1], line("loading")):
        with pytest.raises(Mismatch):
            answer(player, refused)
    assert in_diff in player.failure


def test_a_replay_that_is_broken_off_names_the_action_that_never_came(player):
    answer(player, line("navigate", url=SITE))

    assert "ended early" in player.failure
    assert "-event: close" in player.failure


async def test_the_watchdog_hears_that_its_call_has_arrived():
    reply = await Replayer(loads(TEXT)).work([], page_line("ping", seen="a call"))

    assert json.loads(json.loads(reply["value"]["text"]))["value"] is True


def test_a_transcript_survives_writing_and_reading():
    assert loads(dumps(loads(TEXT))) == loads(TEXT)


def test_a_screenshot_comes_back_at_its_size():
    drawn = images.drawn("IMAGE 30x20")

    assert size_of(base64.b64decode(drawn)) == (30, 20)
    assert images.described(drawn) == "IMAGE 30x20"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot be read"),
        ("", "not a transcript"),
        ("{", "cannot be replayed"),
        (TEXT.replace("version: 1", "version: 2"), "its version is 2"),
        (TEXT.replace("- action: {event: close", "- other: {event: close"), "a step is damaged"),
        (TEXT.replace("event: loading", "other: loading"), "a request is damaged"),
        (TEXT, "no scenario 'small'"),
    ],
)
def test_a_file_that_cannot_be_replayed_is_refused(tmp_path, capsys, text, cause):
    if text is not None:
        (tmp_path / "file").write_text(text)

    assert main(["replay", str(tmp_path / "file")]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("shell", "status", "printed", "complaint"),
    [
        ('cat; echo " $ARC_MCP_CDP $0"; exit 7', 7, "in 0 --\n", ""),
        ("open -a Arc; osascript -e 1; true", 1, "", "+{command: open -a Arc}"),
    ],
)
def test_the_command_keeps_its_streams_and_its_status_unless_it_strays(
    tmp_path, shell, status, printed, complaint
):
    (tmp_path / "file").write_text(TEXT)
    command = [sys.executable, "-c", "from arc_simulator.cli import main; exit(main())", "replay"]
    command += [tmp_path / "file", "--", "sh", "-c", shell, "--"]

    finished = subprocess.run(command, input="in", capture_output=True, text=True, timeout=60)

    assert (finished.returncode, finished.stdout) == (status, printed)
    assert complaint in finished.stderr
    assert bool(complaint) == bool(finished.stderr)
