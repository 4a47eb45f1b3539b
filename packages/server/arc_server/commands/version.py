"""`--version`."""

from importlib.metadata import version


def installed_version() -> str:
    return version("arc-control-server")


def main(argv: list[str]) -> int:
    print(installed_version())
    return 0
