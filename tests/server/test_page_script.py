from importlib.resources import files

from arc_server.page_script import library


def test_page_js_is_sent_without_comments_and_with_every_line_of_code():
    sent = set(library().modules.split("\n"))

    for source in (files("arc_page_js") / "lib").iterdir():
        for line in map(str.strip, source.read_text(encoding="utf-8").split("\n")):
            is_comment = line.startswith(("//", "/*", "* ", "*/")) or line in ("", "*")
            assert (line in sent) != is_comment, line
            assert is_comment or line.count("`") % 2 == 0, f"a string spans lines: {line}"
