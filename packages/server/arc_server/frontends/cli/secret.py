"""`secret add|list|remove`: the values that an agent may have typed without learning them."""

import argparse
import getpass
import sys

from arc_server.config import Config
from arc_server.guardrails.secret_stores import (
    Secret,
    SecretStore,
    SecretsUnusable,
    checked_origin,
    store_for,
)


def main(argv: list[str]) -> int:
    parser = _parser()
    args, others = parser.parse_known_args(argv)
    if others:
        # Not quoted, as argparse would: it may be the value.
        parser.error("too many arguments. The value is asked for, or read from standard input")
    config = Config.load()
    store = store_for(config.secrets_file, config.state_dir)
    try:
        if args.action == "add":
            _add(store, args.name, ",".join(args.origin))
        elif args.action == "list":
            origins = store.origins()
            width = max(map(len, origins), default=0)
            rows = [f"{name:{width}}  {origin}" for name, origin in sorted(origins.items())]
            print("\n".join(rows) or f"There is no secret in {store.place}.")
        elif store.remove(args.name):
            print(f"Removed {args.name} from {store.place}.")
        else:
            raise SecretsUnusable(f"There is no secret named {args.name} in {store.place}.")
    except SecretsUnusable as error:
        print(f"arc-control-server: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arc-control-server secret",
        description="Secrets are kept in the system's keychain, or in ARC_MCP_SECRETS_FILE.",
    )
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("add", help="ask for a value, or read it from standard input")
    add.add_argument("name")
    where = "where it may be typed, such as https://example.com"
    add.add_argument("--origin", required=True, action="append", metavar="RULE", help=where)
    actions.add_parser("list", help="print each name and origin")
    actions.add_parser("remove", help="forget one").add_argument("name")
    return parser


def _add(store: SecretStore, name: str, origin: str) -> None:
    origin = checked_origin(name, origin)
    try:
        asked = sys.stdin.isatty()
        value = getpass.getpass(f"The value of {name}: ") if asked else sys.stdin.read()
        value.encode()
    except (EOFError, UnicodeError):
        raise SecretsUnusable("No value could be read. Give it as UTF-8 text.") from None
    replaces = store.path.exists() and name in store.origins()
    store.put(Secret.checked(name, origin, value.removeprefix("\ufeff").rstrip("\r\n")))
    print(f"{'Replaced' if replaces else 'Kept'} {name} in {store.place}, for {origin}.")
