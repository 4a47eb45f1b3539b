"""The programs of macOS that the healer runs."""

import subprocess

_SECONDS = 15


class HealerFailed(Exception):
    """The message names the cause and the remedy."""


def run_program(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=_SECONDS
        )
    except FileNotFoundError:
        raise HealerFailed(f"There is no {command[0]} on PATH. The healer needs macOS.") from None
    except subprocess.TimeoutExpired:
        raise HealerFailed(f"{command[0]} did not answer in {_SECONDS} s. Try again.") from None


def require_program(*command: str) -> None:
    done = run_program(*command)
    if done.returncode:
        raise HealerFailed(
            f"`{' '.join(command)}` failed: {done.stderr.strip() or done.returncode}"
        )
