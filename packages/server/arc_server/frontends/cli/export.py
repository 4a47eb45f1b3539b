"""`export`: Arc's sidebar as a file that other programs read."""

import argparse
import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from arc_core.arc_data.errors import ArcDataError
from arc_core.arc_data.export.report import Format, export_sidebar
from arc_core.arc_data.times import iso
from arc_server.arc_files.files import ArcFiles, expand
from arc_server.config import LocalDataSettings

_BY_SUFFIX: Mapping[str, Format] = {".md": "markdown", ".markdown": "markdown", ".json": "json"}


class ExportFailed(Exception):
    """The message names the cause and the remedy."""


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    out = None if args.out in (None, "-") else expand(args.out)
    format = args.format or _BY_SUFFIX.get(out.suffix.lower() if out else "", "html")
    files = ArcFiles(args.data_dir or LocalDataSettings.load().arc_data_dir)
    try:
        saved = files.sidebar()
        export = export_sidebar(saved.content, format)
        _write(export.text.encode(), out, files.folder(), args.force)
    except (ArcDataError, ExportFailed) as error:
        print(f"arc-control-server: {error}", file=sys.stderr)
        return 1
    report = (
        f"Wrote {export.carried} to {out or 'standard output'} as {format}.",
        f"Arc saved this sidebar at {iso(saved.as_of)}.",
        *(f"Not carried: {line}" for line in export.not_carried or ["nothing."]),
    )
    stream = sys.stdout if out else sys.stderr
    # A console's code page may lack the letters of a title.
    printable = "\n".join(report).encode(stream.encoding, "replace").decode(stream.encoding)
    print(printable, file=stream)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arc-control-server export",
        description="Write every space, folder, top app and tab of Arc's sidebar. Needs no Arc.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--format",
        choices=get_args(Format),
        help="html is the bookmarks file that browsers import (default: by --out's name, or html)",
    )
    parser.add_argument("--out", metavar="FILE", help="default: standard output")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")
    parser.add_argument(
        "--data-dir", metavar="FOLDER", help="Arc's folder or a copy, as ARC_MCP_ARC_DATA_DIR"
    )
    return parser


def _write(content: bytes, out: Path | None, arc_folder: Path, force: bool) -> None:
    try:
        if out is None:
            # A stream of our own, so that a closed pipe fails here and not again at exit.
            with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
                stdout.write(content)
            return
        target = Path(os.path.realpath(out))
        # samefile, because macOS and Windows do not tell "arc" from "Arc".
        if any(each.exists() and each.samefile(arc_folder) for each in target.parents):
            raise ExportFailed(
                f"{out} is inside Arc's folder, which is never changed. Pick another."
            )
        if target.exists() and not target.is_file():
            raise ExportFailed(f"{out} is not a regular file. Give --out the name of a file.")
        _put_in_place(content, target, force)
    except BrokenPipeError:
        raise
    except FileExistsError:
        raise ExportFailed(f"{out} already exists. Pass --force to replace it.") from None
    except OSError as error:
        where = out or "standard output"
        raise ExportFailed(f"Cannot write {where}: {error.strerror}. Try another --out.") from None


def _put_in_place(content: bytes, target: Path, force: bool) -> None:
    """All of it or nothing: a full disk must not cost an earlier export."""
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".arc-export-")
    try:
        with os.fdopen(descriptor, "wb") as draft:
            draft.write(content)
        if not force:
            target.touch(exist_ok=False)
        Path(name).replace(target)
    finally:
        Path(name).unlink(missing_ok=True)
