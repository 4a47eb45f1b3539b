import pytest

from tests.support.uploads import TAKES_FILES, taken


@pytest.fixture
def note(tmp_path):
    (path := tmp_path / "café note.txt").write_text("Dear all")
    return str(path)


async def test_an_input_a_button_and_a_drop_zone_each_take_a_file(arc, note):
    tab = await arc.open(TAKES_FILES)
    ways = ["input", "button", "passing", "zone", *["detached"] * getattr(arc, "has_devtools", 1)]

    replies = [await tab.call("upload_file", selector=f"#{way}", paths=[note]) for way in ways]

    assert await taken(tab, len(ways)) == [f"{w} café note.txt text/plain 8 Dear all" for w in ways]
    assert [way for way, reply in zip(ways, replies, strict=True) if "dropped" in reply] == ["zone"]


async def test_a_file_is_built_in_parts_and_up_to_a_stated_size(arc, tmp_path):
    (large := tmp_path / "large").write_bytes(b"\xff" * 2_000_000 + b"the end.")
    (huge := tmp_path / "huge").write_bytes(bytes(23_000_000))
    # No real drag reaches a covered zone.
    tab = await arc.open(f"<div style='position: fixed; inset: 0'></div>{TAKES_FILES}")

    refused = await tab.fails("upload_file", selector="#zone p", paths=[str(large), str(huge)])
    await tab.call("upload_file", selector="#zone p", paths=[str(large)])

    assert refused["code"] == "file_too_large" and "25 MB" in refused["error"]
    assert await taken(tab, 1) == ["zone large  2000008 the end."]


async def test_a_zone_that_reads_entries_gets_the_file_or_the_call_fails(arc, note):
    tab = await arc.open(
        """<p style="height: 200vh"></p><div id=zone style="height: 5em">Drop here</div>
        <pre id=got></pre><script>
          zone.ondragover = (event) => (event.preventDefault(), zone.classList.add("over"));
          zone.ondrop = ({ dataTransfer }) => {
            zone.classList.remove("over");
            const entry = dataTransfer.items[0].webkitGetAsEntry();
            entry?.file(async (file) => got.append(`${file.name} ${await file.text()}`));
          };
        </script>"""
    )

    reply = await tab.attempt("upload_file", selector="#zone", paths=[note])

    assert reply.ok == arc.has_devtools
    if reply.ok:
        assert await taken(tab, 1) == ["café note.txt Dear all"]
    else:
        assert (reply["code"], await tab.text()) == ("drop_unconfirmed", "Drop here")
