"""The tools. Every `Tool` that a module of this package declares is served."""

import importlib
import pkgutil

from arc_server.tool import Family, Tool


def all_tools() -> dict[str, Tool]:
    modules = (
        importlib.import_module(f"{__name__}.{module.name}")
        for module in pkgutil.iter_modules(__path__)
    )
    found = [value for module in modules for value in vars(module).values()]
    tools = [value for value in found if isinstance(value, Tool)]
    tools.sort(key=lambda tool: list(Family).index(tool.traits.family))
    return {tool.name: tool for tool in tools}
