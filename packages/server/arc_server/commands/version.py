"""`--version`."""

from arc_server.installation import installed_version


def main(argv: list[str]) -> int:
    print(installed_version())
    return 0
