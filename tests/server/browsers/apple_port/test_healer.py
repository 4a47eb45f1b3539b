import asyncio
import os
import subprocess

import pytest

from arc_server.browsers.apple import healer as healing
from arc_server.frontends.cli import main


@pytest.fixture
def healer(sim, tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and gives its exit status and all that it printed."""
    own = {"HOME": str(tmp_path), "ARC_MCP_STATE_DIR": str(tmp_path / "state")}
    for name, value in (sim.environ | own).items():
        monkeypatch.setenv(name, value)

    async def run(action):
        status = await asyncio.to_thread(main, ["healer", action])
        return status, "".join(capsys.readouterr())

    return run


async def test_the_installed_agent_restores_the_flag_after_an_update_and_only_once(healer, sim):
    assert [(await healer("install"))[0] for _ in range(2)] == [0, 0]
    (agent,) = sim.launch_agents.values()
    await sim.user.install_update()

    as_launchd = {"PATH": os.environ["PATH"], **agent["EnvironmentVariables"]}
    await asyncio.to_thread(subprocess.run, agent["ProgramArguments"], env=as_launchd, check=True)

    assert (agent["StartInterval"], sim.browser.flags) == (30, (sim.devtools.flag,))
    await sim.user.install_update()
    assert "last attempt" in (await healer("run"))[1]
    assert sim.browser.flags == ()


async def test_it_leaves_alone_an_open_port_a_busy_user_an_old_browser_and_a_quit_one(healer, sim):
    said = [await healer("run")]
    await sim.user.install_update()
    launches = sim.browser.launches
    await sim.user.start_typing()
    said.append(await healer("run"))
    await sim.user.pause(ago=60)
    sim.browser.launched_at -= 200
    said.append(await healer("run"))
    await sim.user.quit()
    said.append(await healer("run"))

    for (status, text), reason in zip(
        said, ["is open", "active", "work", "not running"], strict=True
    ):
        assert (status, reason in text) == (0, True)
    assert (sim.browser.launches, sim.stats.apple_events) == (launches, 0)


async def test_a_browser_that_will_not_quit_is_never_killed(healer, sim, monkeypatch):
    monkeypatch.setattr(healing, "QUITS_SECONDS", 0)
    await sim.user.install_update()
    sim.quirks.add("refuses-to-quit")

    status, text = await healer("run")

    assert (status, "did not quit" in text) == (1, True)
    assert (sim.browser.running, sim.browser.flags) == (True, ())


async def test_uninstall_removes_the_agent_and_its_file(healer, sim, tmp_path):
    await healer("install")
    assert list(tmp_path.rglob("*.plist"))

    assert await healer("uninstall") == (0, "Removed the healer.\n")
    assert await healer("uninstall") == (0, "No healer is installed.\n")
    assert (sim.launch_agents, list(tmp_path.rglob("*.plist"))) == ({}, [])


async def test_off_a_mac_it_says_so_and_writes_nothing(healer, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    status, text = await healer("install")

    assert (status, "needs macOS" in text, list(tmp_path.iterdir())) == (1, True, [])
