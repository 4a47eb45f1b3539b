"""What `firefox` and `zen` need. Nothing here takes the browser's session."""

from collections.abc import AsyncIterator

from arc_server.browsers.base import Browser, Check, Verdict
from arc_server.browsers.firefox.profiles import NEEDED, preferences_in, profiles_of
from arc_server.browsers.firefox.running import NotListening, RunningFirefox
from arc_server.clock import Clock
from arc_server.config import Config
from arc_server.installation import typed


async def firefox_checks(browser: Browser, config: Config) -> AsyncIterator[Check]:
    try:
        profile, address = await RunningFirefox(config, Clock()).listening()
        profiles = [profile]
        yield Check("Remote control", Verdict.MET, f"{address} answers")
    except NotListening as error:
        profiles = [config.profile_dir] if config.profile_dir else profiles_of(config.backend)[:1]
        yield Check.failed("Remote control", error)
    for profile in profiles:
        held = preferences_in(profile)
        if held.get("remote.prefs.recommended.applied"):
            yield Check(
                "Safe Browsing",
                Verdict.LACKING,
                f"{profile} was once started with the flag and without our preferences. Firefox "
                "then turns off Safe Browsing, the popup blocker and saved passwords, for good.",
                "Use Refresh Firefox on about:support. It keeps bookmarks, passwords and cookies.",
            )
        if missing := [name for name, (value, _) in NEEDED.items() if held.get(name) != value]:
            fix = f"Run {typed(f'setup --browser {config.backend}')}."
            yield Check("Preferences", Verdict.LIMITED, f"Not set: {', '.join(missing)}.", fix)
        else:
            yield Check("Preferences", Verdict.MET, str(profile))
