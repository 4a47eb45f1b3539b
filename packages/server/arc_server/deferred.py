"""Imports a module of a package without all else that the package's `__init__` would import."""

import importlib
import sys
from importlib.util import find_spec, module_from_spec
from types import ModuleType


def import_past(packages: tuple[str, ...], name: str) -> ModuleType:
    """Import `name`. Each of `packages`, parents first, runs only once it is asked for a name."""
    deferred = tuple(package for package in packages if package not in sys.modules)
    before = set(sys.modules)
    try:
        for package in deferred:
            _defer(package)
        return importlib.import_module(name)
    except (ImportError, AttributeError):
        # Modules that import each other may work only in the order that their package gives.
        for each in set(sys.modules) - before:
            if each.partition(".")[0] in deferred:
                del sys.modules[each]
        return importlib.import_module(name)


def _defer(package: str) -> None:
    spec = find_spec(package)
    if not (spec and (loader := spec.loader)):
        raise ModuleNotFoundError(package)
    module = sys.modules[package] = module_from_spec(spec)

    def run_and_get(attribute: str) -> object:
        del vars(module)["__getattr__"]
        loader.exec_module(module)
        return getattr(module, attribute)

    vars(module)["__getattr__"] = run_and_get
    parent, _, child = package.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)
