"""A run is one server process, named `<pid>-<its start, in epoch milliseconds>`."""

import os

RUN_PATTERN = r"^[1-9][0-9]{0,9}-[0-9]{1,16}$"

_START_SLACK_MS = 2000
"""The Node server notes its start by its own clock, and Linux knows boot time to the second."""


def this_run() -> str:
    import psutil

    return f"{os.getpid()}-{round(psutil.Process().create_time() * 1000)}"


def pid_of(run: str) -> int:
    return int(run.partition("-")[0])


def is_alive(run: str) -> bool:
    """A process that began after the run did has only been given the same pid."""
    import psutil

    try:
        process = psutil.Process(pid_of(run))
        began_later = process.create_time() * 1000 - int(run.partition("-")[2])
        return began_later < _START_SLACK_MS and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.NoSuchProcess, OverflowError):
        return False
    except psutil.AccessDenied:
        # In doubt it lives: its tabs are then left alone.
        return True
