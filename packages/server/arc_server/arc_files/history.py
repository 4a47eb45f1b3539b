"""Searches a profile's browsing history."""

import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from arc_core.arc_data.errors import DataDamaged, DataUnreadable, DataUnsupported
from arc_core.arc_data.history import HistoryFound, HistoryQuery, VisitedPage
from arc_core.arc_data.sidebar import MayRead
from arc_core.arc_data.times import from_chromium_time, to_chromium_time
from arc_core.arc_data.words import searchable
from arc_server.arc_files.history_copy import choose_profile, list_profiles, open_copy

_COLUMNS = (
    ("urls", ("id", "url", "title", "visit_count", "hidden")),
    ("visits", ("url", "visit_time", "transition")),
)
_LATEST = 2**63 - 1
_STEPS_BETWEEN_CHECKS = 200_000

# The user landed there: the visit ends its chain of redirects and is not a subframe's.
_LANDED = "v.transition & 0x20000000 AND v.transition & 0xFF NOT IN (3, 4)"
_IN_WINDOW = f"v.visit_time BETWEEN :since AND :until AND {_LANDED}"
_SHOWN = "u.hidden = 0 AND u.url <> ''"

# LIKE folds ASCII only, so it can rule out a row only if that row is all ASCII. It is there to
# spare most rows the call into Python, which decides.
_MATCHES = r"""
    (u.title LIKE :pattern ESCAPE '\' OR u.url LIKE :pattern ESCAPE '\'
        OR length(u.title) < length(CAST(u.title AS BLOB))
        OR length(u.url) < length(CAST(u.url AS BLOB)))
    AND has_words(CAST(u.title AS BLOB), CAST(u.url AS BLOB))
"""

# CROSS JOIN fixes the order of the loops; the unary plus keeps the time index out of the inner one.
_BY_TIME = f"visits v CROSS JOIN urls u ON u.id = v.url WHERE {_IN_WINDOW}"
_BY_PAGE = f"urls u CROSS JOIN visits v ON v.url = u.id WHERE +{_IN_WINDOW}"


def find_pages(
    folder: Path,
    query: HistoryQuery,
    may_read: MayRead | None = None,
    should_stop: Callable[[], bool] = lambda: False,
) -> HistoryFound:
    user_data = folder / "User Data"
    profiles = list_profiles(user_data)
    profile = choose_profile(profiles, query.profile, user_data)
    path = user_data / profile.folder / "History"
    try:
        with open_copy(path) as (database, as_of):
            database.set_progress_handler(should_stop, _STEPS_BETWEEN_CHECKS)
            _check_columns(database, path)
            search = _Search(database, query)
            blocked = frozenset() if may_read is None else search.forbidden_pages(may_read)
            pages = search.newest_pages(query.limit + 1, blocked)
    except sqlite3.Error as error:
        raise _explain(error, path) from None
    others = tuple(each for each in profiles if each != profile)
    return HistoryFound(pages[: query.limit], len(pages) > query.limit, len(blocked), others, as_of)


def _check_columns(database: sqlite3.Connection, path: Path) -> None:
    for table, needed in _COLUMNS:
        rows = database.execute("SELECT lower(name) FROM pragma_table_info(?)", (table,))
        present = {name for (name,) in rows}
        if not present:
            raise DataDamaged(str(path), f'it has no table "{table}"')
        if missing := [column for column in needed if column not in present]:
            cause = f'its table "{table}" has no column {", ".join(missing)}'
            raise DataUnsupported(str(path), cause)


def _explain(error: sqlite3.Error, path: Path) -> DataDamaged | DataUnreadable:
    # SQLite's own message can quote the file, so only the name of the code is passed on.
    name = getattr(error, "sqlite_errorname", type(error).__name__)
    if name == "SQLITE_INTERRUPT":
        return DataUnreadable(f"The search of {path} took too long. Ask for fewer days.")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return DataUnreadable(
            f"The temporary copy of {path} cannot be used ({name}). Free some disk space."
        )
    cause = "it is not a database" if name == "SQLITE_NOTADB" else "it is cut off or malformed"
    return DataDamaged(str(path), f"{cause} ({name})")


class _Search:
    def __init__(self, database: sqlite3.Connection, query: HistoryQuery) -> None:
        self._database = database
        self._words = query.words
        # Any part of any word will do for the first sieve, and SQLite limits a pattern's length.
        longest = max(query.words.each, key=len, default="").partition("\0")[0][:100]
        literal = re.sub(r"[\\%_]", r"\\\g<0>", longest.encode(errors="replace").decode())
        self._values: dict[str, int | str] = {
            "since": to_chromium_time(query.since),
            "until": _LATEST if query.until is None else to_chromium_time(query.until),
            "pattern": f"%{literal}%",
        }
        database.create_function("has_words", 2, self._has_words, deterministic=True)

    def forbidden_pages(self, may_read: MayRead) -> frozenset[int]:
        """In the whole window: a count that followed the words would give their titles away."""
        rows = self._run(
            f"SELECT id, CAST(url AS TEXT) FROM urls u WHERE {_SHOWN} "
            f"AND id IN (SELECT v.url FROM visits v WHERE {_IN_WINDOW})"
        )
        with closing(rows):
            return frozenset(page for page, url in rows if not may_read(url))

    def newest_pages(self, count: int, blocked: frozenset[int]) -> tuple[VisitedPage, ...]:
        if not (self._words.each and self._many_visits()):
            latest = self._latest_visits(_BY_TIME, count, blocked)
        else:
            # A common word fills the reply from the last few visits; a rare one needs every page.
            latest = self._latest_visits(_BY_TIME, count, blocked, since=self._start_of_recent())
            if len(latest) < count:
                latest = self._latest_visits(_BY_PAGE, count, blocked)
        return tuple(self._describe(page, time) for page, time in latest.items())

    def _latest_visits(
        self, source: str, count: int, blocked: frozenset[int], **window: int
    ) -> dict[int, int]:
        """Reads visits from the newest back, and only until `count` pages have turned up."""
        matches = f"AND {_MATCHES}" if self._words.each else ""
        latest: dict[int, int] = {}
        visits = self._run(
            f"SELECT u.id, v.visit_time FROM {source} AND {_SHOWN} {matches} "
            "ORDER BY v.visit_time DESC, v.rowid DESC",
            **window,
        )
        with closing(visits):
            for page, time in visits:
                if page not in blocked:
                    latest.setdefault(page, time)
                    if len(latest) == count:
                        break
        return latest

    def _start_of_recent(self) -> int:
        start: int = self._run(
            "SELECT min(visit_time) FROM (SELECT visit_time FROM visits "
            "WHERE visit_time BETWEEN :since AND :until ORDER BY visit_time DESC "
            "LIMIT (SELECT count(*) / 16 + 1 FROM urls))"
        ).fetchall()[0][0]
        return start

    def _describe(self, page: int, last_visit: int) -> VisitedPage:
        url, title, visit_count, in_window = self._run(
            "SELECT CAST(url AS TEXT), CAST(title AS TEXT), CAST(visit_count AS INTEGER), "
            f"(SELECT count(*) FROM visits v WHERE v.url = :page AND +{_IN_WINDOW}) "
            "FROM urls WHERE id = :page",
            page=page,
        ).fetchall()[0]
        when = from_chromium_time(last_visit)
        return VisitedPage(url, title or None, visit_count or 0, in_window, when)

    def _many_visits(self) -> bool:
        """Whether trying the words on every page is less work than on every visit in the window."""
        return bool(
            self._run(
                "SELECT 1 FROM visits WHERE visit_time BETWEEN :since AND :until "
                "LIMIT 1 OFFSET (SELECT count(*) / 4 FROM urls)"
            ).fetchall()
        )

    def _has_words(self, title: bytes | None, url: bytes | None) -> bool:
        texts = ((raw or b"").decode(errors="replace") for raw in (title, url))
        return self._words.occur_in(searchable(*texts))

    def _run(self, statement: str, **values: int) -> sqlite3.Cursor:
        return self._database.execute(statement, self._values | values)
