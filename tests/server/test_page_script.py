"""The committed bundle of page_js. These tests need no Node; `nox -s lint` builds it again."""

import hashlib
from pathlib import Path

from arc_server.browsers.page_script import library

PAGE_JS = Path(__file__).parents[2] / "page_js"


def test_the_bundle_that_is_sent_was_built_from_the_sources_as_they_are():
    sources = [*PAGE_JS.glob("build/*.mjs"), *PAGE_JS.glob("src/**/*.js")]
    sources.append(PAGE_JS / "arc_page_js/secret_words.json")
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(PAGE_JS).as_posix() for path in sources):
        digest.update(f"{name}\n".encode() + (PAGE_JS / name).read_bytes())

    header, code = (PAGE_JS / "arc_page_js/bundle.js").read_text().split("\n", 1)

    assert header.endswith(digest.hexdigest()), "The bundle is stale. Run `nox -s bundle`."
    assert library().modules == code.rstrip()


def test_the_bundle_is_ascii_so_that_apple_events_cannot_garble_it():
    assert (PAGE_JS / "arc_page_js/bundle.js").read_bytes().isascii()


def test_the_bundle_is_smaller_than_the_first_releases_script():
    assert len(library().modules) < 218_176
