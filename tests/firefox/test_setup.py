import asyncio

from arc_server.browsers.firefox.profiles import NEEDED, preferences_in
from tests.support.agent import SERVER
from tests.support.firefox import Firefox

THEIRS = "browser.link.open_newwindow.restriction"


async def test_setup_prepares_a_profile_and_its_removal_leaves_nothing_of_ours(tmp_path):
    firefox = Firefox(tmp_path, prepared=False)
    (firefox.profile / "prefs.js").write_text(f'user_pref("{THEIRS}", 1);\n')

    async def setup(*flags):
        return await asyncio.create_subprocess_exec(
            *(SERVER, "setup", "--yes", *flags),
            env=firefox.environ(),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )

    running = await setup("--host", "none", "--wait", "120")
    await running.stdout.readuntil(b"Waiting for the browser")
    try:
        await firefox.start()
        assert b"read it and closed it" in (await running.communicate())[0]
        assert b"quit Firefox first" in (await (await setup("--remove")).communicate())[0]
        await firefox.quit()
    finally:
        await firefox.stop()
    assert f'"{THEIRS}", 0' in (firefox.profile / "prefs.js").read_text()

    await (await setup("--remove")).communicate()

    left = preferences_in(firefox.profile)
    assert {name: left[name] for name in NEEDED if name in left} == {THEIRS: 1}
    assert "remote.prefs.recommended.applied" not in left
