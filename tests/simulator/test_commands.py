import os
import plistlib
import sys

import pytest


async def test_open_passes_flags_only_to_a_browser_that_has_quit(sim, shell):
    await shell.run("open", "-a", "Arc", "--args", "--ignored")
    assert (sim.browser.flags, sim.desktop.front_app) == (sim.flags, "Arc")

    await sim.user.quit()
    await shell.run("open", "-g", "-b", "company.thebrowser.Browser", "--args", "--taken")

    assert (sim.browser.flags, sim.desktop.front_app) == (("--taken",), "Finder")
    assert (await shell.run("open", "-a", "Netscape")).status == 1


@pytest.mark.parametrize(("age", "start"), [(600, "10:"), (7200, "02:0"), (90000, "01-01:0")])
async def test_the_browsers_process_has_an_age(sim, shell, age, start):
    await sim.user.install_update()
    sim.browser.launched_at -= age
    pid = (await shell.run("pgrep", "-x", "-o", "Arc")).stdout.strip()
    assert (await shell.run("ps", "-o", "etime=", "-p", pid)).stdout.strip().startswith(start)


async def test_a_quit_browser_has_no_process_unless_it_refused(sim, shell):
    for quirks, status in [({"refuses-to-quit"}, 0), (set(), 1)]:
        sim.quirks.clear()
        sim.quirks.update(quirks)
        await shell.osascript("Application('Arc').quit()")
        assert (await shell.run("pgrep", "-x", "-o", "Arc")).status == status


async def test_other_questions_go_to_the_machines_own_command(sim, shell, tmp_path, monkeypatch):
    (tmp_path / "ps").symlink_to(sys.executable)
    stand_ins = sim.environ["PATH"].split(os.pathsep)[0]
    monkeypatch.setitem(sim.environ, "PATH", f"{stand_ins}{os.pathsep}{tmp_path}")
    assert (await shell.run("ps", "-V")).stdout.startswith("Python 3")


async def test_a_launch_agent_loads_once_and_unloads_once(sim, shell, tmp_path):
    agent, domain = tmp_path / "agent.plist", f"gui/{os.getuid()}"
    agent.write_bytes(plistlib.dumps({"Label": "org.example.agent", "StartInterval": 30}))

    async def twice(*args):
        return [(await shell.run("launchctl", *args)).status for _ in range(2)]

    assert await twice("bootstrap", domain, str(agent)) == [0, 5]
    assert sim.launch_agents["org.example.agent"]["StartInterval"] == 30
    assert await twice("bootout", f"{domain}/org.example.agent") == [0, 3]
