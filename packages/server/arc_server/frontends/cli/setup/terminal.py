"""What `setup` says to its user, and asks."""

import re
import sys
from collections.abc import Mapping

from arc_server.environment import ConfigurationError


def say(text: str = "") -> None:
    # A console's code page may lack the letters of a path.
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def choose(question: str, options: Mapping[str, str], *, several: bool = False) -> list[str]:
    """The keys of the options chosen, by number or by key. Enter takes the first, or all."""
    say(f"\n{question}")
    numbered = {str(number): key for number, key in enumerate(options, 1)}
    for number, key in numbered.items():
        say(f"  {number}. {options[key]}")
    while True:
        answer = _ask('Numbers, or "none" [all]: ' if several else "Number [1]: ")
        if several and answer == "none":
            return []
        chosen = [numbered.get(word, word) for word in re.findall(r"[^\s,.]+", answer)]
        if not chosen:
            return list(options) if several else list(options)[:1]
        if set(chosen) <= set(options) and (several or len(chosen) == 1):
            return chosen
        say(f"Answer with a number from 1 to {len(options)}.")


def agrees(question: str) -> bool:
    while (answer := _ask(f"\n{question} [Y/n] ")) not in ("", "y", "yes", "n", "no"):
        say("Answer y or n.")
    return not answer.startswith("n")


def _ask(prompt: str) -> str:
    try:
        return input(prompt).strip().lower()
    except EOFError:
        say()
        raise ConfigurationError(
            "nobody answered, so nothing was changed. In a script, add --yes."
        ) from None
