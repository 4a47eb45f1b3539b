"""Describes a tool's result or a Python name as plain data, to compare with the release's."""

import inspect
import re
from contextlib import suppress
from enum import Enum
from typing import get_args, get_origin

from arc_server.results import Result


def result_keys(kind, path="", always=True, seen=()):
    """Each key as a path such as `tabs[].id`, and whether it is sent whenever its holder is."""
    if get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Result):
        if kind in seen:
            return {}
        kind.model_rebuild()
        keys = {}
        for field in kind.model_fields.values():
            if not field.exclude:
                key = f"{path}.{field.serialization_alias}".removeprefix(".")
                keys[key] = always and field.default is not None
                keys |= result_keys(field.annotation, key, True, (*seen, kind))
        return keys
    if get_origin(kind) is dict:
        return {}
    if get_origin(kind) in (list, tuple):
        path += "[]"
    choices = [keys for each in get_args(kind) if (keys := result_keys(each, path, always, seen))]
    return {
        key: all(keys.get(key) for keys in choices) for choice in choices for key in sorted(choice)
    }


def parameters(function):
    """As in a definition, with no annotations: `a`, `b=3`, `*`, `**rest`."""
    words, starred = [], False
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and not starred:
            words.append("*")
        starred |= each.kind in (each.KEYWORD_ONLY, each.VAR_POSITIONAL)
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        plain = type(each.default) in (str, int, float, bool, type(None))
        default = "" if each.default is each.empty else f"={each.default!r}" if plain else "=..."
        words.append(stars + each.name + default)
    return words


def accepts_calls_of(now, then):
    """Whether every call that fitted the parameters `then` means the same with those of `now`."""

    def by_position(words):
        starred = [word.startswith("*") for word in words] + [True]
        return [word.partition("=")[0] for word in words[: starred.index(True)]]

    named = {word.partition("=")[0]: word for word in now}
    kept = all(
        word in ("*", named.get(name := word.partition("=")[0]))
        or (name in named and ("=" not in word or (word.endswith("=...") and "=" in named[name])))
        for word in then
    )
    known = {word.partition("=")[0] for word in then}
    added = [word for name, word in named.items() if name not in known]
    return (
        kept
        and by_position(now)[: len(by_position(then))] == by_position(then)
        and all("=" in word or word.startswith("*") for word in added)
    )


def describe(value):
    """None for a plain value."""
    if inspect.isclass(value):
        return _describe_class(value)
    if callable(value) and inspect.isroutine(value) and not inspect.isbuiltin(value):
        awaited = {"async": True} if inspect.iscoroutinefunction(value) else {}
        return {"call": parameters(value)} | awaited
    return None


def _describe_class(kind):
    ours = [each for each in kind.__mro__ if each.__module__.startswith("arc_")]
    names = {name for each in ours for name in (*vars(each), *inspect.get_annotations(each))}
    for each in ours:
        with suppress(OSError, TypeError):
            names.update(re.findall(r"\bself\.(\w+)(?::[^=\n]+)? = ", inspect.getsource(each)))
    public = sorted(name for name in names if not name.startswith(("_", "model_")))
    described = {"members": {name: describe(getattr(kind, name, None)) for name in public}}
    if not (issubclass(kind, Enum) or getattr(kind, "_is_protocol", False)):
        with suppress(ValueError):
            # The signature of a pydantic model is that of its fields, which are members.
            if not hasattr(kind, "model_fields"):
                described["call"] = parameters(kind)
    return described
