"""Whole jobs in real applications. Each is checked outside the browser."""

import json
import shutil
from pathlib import Path
from urllib.parse import urljoin

import pytest

from tests.apps import applications, installs
from tests.support.agent import eventually
from tests.support.pdfs import pdf

ICON = installs.HERE.parents[1] / "packages/extension/arc_extension/files/icon-128.png"


def program(name, lines):
    """Python whose indentation, brackets and quotes an editor would like to help with."""
    body = (
        'def {name}_{n}(crates):\n    for crate in crates:\n        if crate["ripe"] > {n}:\n'
        "            yield (crate, [{n}])\n\n"
    )
    return "".join(body.format(name=name, n=n) for n in range(lines // 5))


async def test_make_run_and_save_a_notebook(visitor, jupyterlab):
    code = "total = 0\nfor n in range(10):\n    total += n\nprint(total * 1001)"
    await visitor.open(jupyterlab.url)

    await visitor.act("click", "button", "Python 3.*")
    await visitor.line('progressbar "Kernel status".*value="100"')
    await visitor.act("fill", "textbox", None, value=code)
    await visitor.act("click", "button", "Run this cell.*")
    await visitor.line("45045")
    await visitor.act("click", "button", "Save.*")
    await visitor.act("click", "button", "Rename and Save")

    async def saved_cell():
        cell = json.loads((jupyterlab.folder / "Untitled.ipynb").read_text() or "{}").get("cells")
        return cell and cell[0]["outputs"] and cell[0]

    cell = await eventually(saved_cell)
    assert "".join(cell["source"]) == code
    assert cell["outputs"][0]["text"] == ["45045\n"]


async def test_download_a_file_from_jupyterlab_and_read_it(visitor, jupyterlab):
    (jupyterlab.folder / "crates.csv").write_text("crate,count\nfig,4\n")
    await visitor.open(jupyterlab.url)

    await visitor.act("click", r"\w+", ".*crates.csv.*", button="right")
    await visitor.act("click", "menuitem", "Download.*")
    (download,) = (await visitor.call("list_downloads", on_tab=False, wait=True))["downloads"]
    read = await visitor.call("read_download", on_tab=False, path=download["name"])

    assert read["text"] == Path(download["path"]).read_text() == "crate,count\nfig,4\n"


async def test_read_a_pdf_that_only_a_signed_in_user_can_open(visitor, jupyterlab):
    (jupyterlab.folder / "invoice.pdf").write_bytes(pdf("Invoice 17", "Total 420"))
    address = urljoin(jupyterlab.url, "/files/invoice.pdf")
    assert not (await applications.fetch(address) or b"").startswith(b"%PDF")
    await visitor.open(urljoin(jupyterlab.url, "/login?next=/files/invoice.pdf"))

    await visitor.act(
        "fill", "textbox", "Password or token.*", value=installs.PASSWORD, submit=True
    )
    await visitor.call("wait_for_load", url_contains=address)
    read = await visitor.call("read_page")

    assert read["markdown"] == "## Page 1 of 2\n\nInvoice 17\n\n## Page 2 of 2\n\nTotal 420\n\n"


async def test_publish_a_wagtail_page_with_an_image(visitor, wagtail, tmp_path_factory):
    photo = shutil.copy(ICON, tmp_path_factory.mktemp("photos") / "quay.png")
    await visitor.open(wagtail.url)

    await visitor.act("fill", "textbox", ".*sername.*", value=installs.USER)
    await visitor.act("fill", "textbox", ".*assword.*", value=installs.PASSWORD, submit=True)
    await visitor.act("click", "link", "1 Page.*")
    await visitor.act("click", "link", "Add child page.*")
    await visitor.act("click", "link", "Article")
    await visitor.act("fill", "textbox", "Title.*", value="The new quay")
    await visitor.act("fill", "textbox", "Body.*", value="It opens on Monday.")
    await visitor.act("click", "button", "Choose an image")
    await visitor.act("click", "tab", "Upload")
    await visitor.act("upload_file", r"\w+", "File.*", paths=[str(photo)])
    await visitor.act("click", "button", "Upload")
    await visitor.line("quay")
    await visitor.act("click", "button", "More actions")
    await visitor.act("click", "button", "Publish")
    await visitor.line("published")

    page = (await applications.fetch(urljoin(wagtail.url, "/the-new-quay/"))).decode()
    assert "<h1>The new quay</h1>" in page
    assert "It opens on Monday." in page
    source = page.partition('src="')[2].partition('"')[0]
    assert (await applications.fetch(urljoin(wagtail.url, source))).startswith(b"\x89PNG")


async def test_set_a_streamlit_slider_and_a_multi_select(visitor, streamlit):
    await visitor.open(streamlit.url)

    await visitor.act("fill", "slider", "Budget", value="650")
    for fruit in ("Pears", "Quinces"):
        await visitor.act("click", "combobox", ".*Fruit.*")
        await visitor.act("click", "option", fruit)
        await visitor.call("press_key", key="Escape")
    await visitor.act("click", "button", "Save")
    await visitor.line("Saved")

    saved = json.loads((streamlit.folder / "saved.json").read_text())
    assert saved == {"budget": 650, "fruit": ["Pears", "Quinces"]}


@pytest.mark.parametrize("name", applications.EDITORS)
async def test_replace_a_file_of_200_lines(visitor, site, tmp_path, name):
    editor = await applications.editor(site, tmp_path, name, program("old", 200))
    await visitor.open(editor.url)

    await visitor.act("fill", "textbox", "Source.*", value=program("new", 200))
    await visitor.act("click", "button", "Save")
    await visitor.line("Saved")

    assert (editor.folder / "stock.py").read_text() == program("new", 200)
