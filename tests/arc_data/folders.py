"""Arc folders for tests: copies of the invented samples, and files built to order."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"
READABLE = ["typical", "little-arc-first", "item-kinds", "profiles", "windows"]
NOW = datetime(2026, 10, 1, tzinfo=UTC).timestamp()
LANDED = 0x30000000


def copy_sample(name, to):
    return shutil.copytree(SAMPLES / name, to, dirs_exist_ok=True)


def answers(name, file):
    return json.loads((SAMPLES / name / f"{file}.json").read_bytes())


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def arc_time(days_ago, now=NOW):
    return now - days_ago * 86400 - 978307200


def item(data, children=(), title=None):
    return {"title": title, "childrenIds": list(children), "data": data}


def tab(title=None, url=None, children=(), active=None):
    saved = {"savedTitle": title, "savedURL": url, "timeLastActiveAt": active}
    return item({"tab": saved}, children)


def folder(title, *children):
    return item({"list": {}}, children, title)


def root(*children):
    return item({"itemContainer": {}}, children)


def flat(mapping):
    return [each for pair in mapping.items() for each in pair]


def sidebar_of(items, spaces, top_apps=()):
    main = {"spaces": flat(spaces), "items": flat(items), "topAppsContainerIDs": list(top_apps)}
    return {"version": 1, "sidebar": {"containers": [{"global": {}}, main]}}


def one_space(items, pinned=None, title="Home"):
    """A sidebar whose only section holds `pinned`, by default all of `items`."""
    space = {"title": title, "newContainerIDs": [{"pinned": {}}, "root"]}
    return sidebar_of(items | {"root": root(*(pinned or items))}, {"space": space})


def encode(document):
    return json.dumps(document).encode()


def write_history(arc_folder, pages, profile="Default", now=NOW):
    """`pages` holds (url, title, the days since each visit)."""
    path = arc_folder / "User Data" / profile / "History"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "PRAGMA synchronous = OFF;"
            "CREATE TABLE urls(id INTEGER PRIMARY KEY, hidden, title, url, visit_count);"
            "CREATE TABLE visits(id INTEGER PRIMARY KEY, transition, visit_time, url INTEGER);"
            "CREATE INDEX visits_url_index ON visits(url);"
            "CREATE INDEX visits_time_index ON visits(visit_time);"
        )
        for page, (url, title, visits) in enumerate(pages):
            database.execute(
                "INSERT INTO urls VALUES (?, 0, ?, ?, ?)", (page, title, url, len(visits))
            )
            database.executemany(
                "INSERT INTO visits VALUES (NULL, ?, ?, ?)",
                [(LANDED, int(now - d * 86400 + 11644473600) * 10**6, page) for d in visits],
            )
    return path
