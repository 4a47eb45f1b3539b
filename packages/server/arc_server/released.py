"""Keeps the import paths of the first release working. Nothing is imported until it is used."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arc_server.page.driven import DrivenPage
    from arc_server.page.page import Page

_PACKAGES = {
    "apple_events": "browsers.apple",
    "arc_data": "arc_files",
    "chromium": "browsers.chromium",
    "commands": "frontends.cli",
    "desktop": "sharing",
    "devtools": "browsers.cdp",
    "engine": "page.input",
    "extension": "browsers.chromium.extension",
    "healer": "browsers.apple",
    "state": "sharing",
}
"""Where the modules of each package are now, unless `_MODULES` says otherwise."""

_MODULES = {
    "apple_events.desktop_checks": "browsers.apple.checks",
    "apple_events.dia_pages": "browsers.apple.dia",
    "apple_events.displays": "browsers.apple.placing",
    "apple_events.stage": "browsers.apple.display_changes",
    "arc_data.checks": "frontends.cli.doctor",
    "arc_data.folder": "arc_files.files",
    "arc_data.settings": "config",
    "arguments": "calls.arguments",
    "backends": "browsers.backends",
    "browser": "browsers.base browsers.errors browsers.page_script",
    "call": "calls.call",
    "carry_over": "frontends.cli.carry_over",
    "check": "browsers.base",
    "chromium.focus": "browsers.chromium.agent_window",
    "chromium.settings": "config",
    "cli": "frontends.cli",
    "client_pipes": "frontends.pipes",
    "desktop.gate": "sharing.idle_gate",
    "desktop.idle": "sharing.idle_gate",
    "desktop.settings": "config",
    "devtools.session": "browsers.cdp.session browsers.errors browsers.driver",
    "devtools.tab": "browsers.cdp.tab browsers.errors calls.results",
    "devtools.wire": "browsers.wire",
    "devtools.world": "browsers.cdp.world browsers.errors",
    "engine.attached": "page.driven",
    "engine.camera": "page.screenshots",
    "engine.capture": "browsers.cdp.logs",
    "engine.checks": "browsers.apple.checks",
    "engine.dialogs": "tools.dialogs",
    "engine.engine": "released",
    "engine.errors": "browsers.apple.port browsers.errors",
    "engine.mapping": "browsers.apple.mapping",
    "engine.mouse": "page.input.mouse page.ops",
    "engine.port": "browsers.apple.port",
    "engine.responses": "page.logs",
    "engine.settings": "config",
    "engine.sources": "browsers.apple.drivers",
    "engine.status": "tools.status",
    "extension.checks": "browsers.chromium.extension.browser",
    "extension.link": "browsers.chromium.extension.browser",
    "extension.settings": "config",
    "guardrails.pause": "guardrails.policy",
    "guardrails.settings": "config",
    "healer.launch_agent": "browsers.apple.healer",
    "healer.programs": "browsers.apple.healer",
    "healer.round": "browsers.apple.healer",
    "instructions": "frontends.tool_list",
    "mcp_server": "frontends.mcp",
    "page.descent": "page.frame_reading",
    "page.stillness": "page.presence",
    "page.trip": "page.navigation",
    "page_script": "browsers.page_script",
    "pipeline.auditing": "pipeline.audit",
    "reply": "formats.json",
    "results": "calls.results",
    "scripted_app": "browsers.apple.launch config",
    "settings": "config",
    "state.record": "sharing.files",
    "tool": "calls.tool",
    "tools.cdp": "tools.screenshots",
    "tools.cdp_input": "tools.trusted_input",
    "tools.cdp_modals": "tools.dialogs",
    "tools.cdp_observation": "tools.logs",
    "tools.frames": "tools.reading",
    "tools.wait_for": "tools.waiting",
    "tools.waits": "tools.waiting",
    "toolset": "tools config",
}
"""The modules that now hold each one's names."""

_RENAMED = {
    "Attached": "DrivenPage",
    "Descent": "FrameReader",
    "EngineOff": "DevToolsOff",
    "EngineSettings": "DevToolsSettings",
    "Stage": "DisplayChanges",
    "Trip": "Navigation",
}


class Engine:
    """The service by which a tool of the first release reaches DevTools. Use `DrivenPage`."""

    async def attach(self, page: "Page") -> "DrivenPage":
        from arc_server.page.driven import DrivenPage

        return await DrivenPage.of(page)

    async def if_available(self, page: "Page") -> "DrivenPage | None":
        from arc_server.page.driven import DrivenPage

        return await DrivenPage.if_possible(page)


class _Moved(ModuleType):
    """Reads and sets its names where they are now, so that a patch has its effect."""

    def __getattr__(self, name: str) -> object:
        return getattr(*self._home_of(name))

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("__") or hasattr(self, "__path__"):
            super().__setattr__(name, value)
        else:
            setattr(*self._home_of(name), value)

    def _home_of(self, name: str) -> tuple[ModuleType, str]:
        for home in () if name.startswith("__") else _homes(self.__name__):
            module = importlib.import_module(home)
            for spelling in (name, _RENAMED.get(name, name)):
                if hasattr(module, spelling):
                    return module, spelling
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def _homes(old: str) -> list[str]:
    name = old.removeprefix("arc_server.")
    package, _, module = name.partition(".")
    if name in _MODULES:
        return [f"arc_server.{home}" for home in _MODULES[name].split()]
    moved = f"arc_server.{_PACKAGES.get(package)}.{module}"
    return [moved] if module and package in _PACKAGES and find_spec(moved) else []


class _Finder:
    """Python asks it last, so only about a module that is not there."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_package = name.removeprefix("arc_server.") in _PACKAGES
        if not (name.startswith("arc_server.") and (is_package or _homes(name))):
            return None
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Moved(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It has no code of its own."""


def serve_old_paths() -> None:
    sys.meta_path.append(_Finder())
