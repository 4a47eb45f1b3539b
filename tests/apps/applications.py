"""Each application, started on a loopback port of its own, in a folder of its own."""

import asyncio
import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp
from aiohttp import web

from tests.apps import installs
from tests.support.agent import eventually

EDITORS = ("monaco", "codemirror5", "codemirror6")
_EDITOR_PAGE = """<html lang=en><meta charset=utf-8><title>stock.py</title>
    <link rel=stylesheet href="/{name}.css"><h1>stock.py</h1>
    <div id=host style="height: 300px"></div><button id=save>Save</button><p id=said role=status>
    <script src="/{name}.js"></script><script>
      const text = startEditor(host, {text}, {options});
      save.onclick = async () => {{
        await fetch("{save}", {{ method: "PUT", body: text() }});
        said.textContent = "Saved";
      }};
    </script>"""


@dataclass(frozen=True)
class Application:
    url: str
    """Where a job begins."""
    folder: Path
    """Where the application keeps what it saves."""


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


async def fetch(url):
    """The body of a page, read outside the browser. None unless it is there."""
    with suppress(aiohttp.ClientError):
        async with aiohttp.ClientSession() as client, client.get(url) as response:
            return await response.read() if response.ok else None


@asynccontextmanager
async def _serving(folder, url, program, *arguments):
    """Returns once `url` answers. The program's output is in server.log."""
    programs = await asyncio.to_thread(installs.programs)
    environ = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "HOME": str(folder)}
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [programs / program, *arguments],
            cwd=folder,
            env=environ,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )

    async def answers():
        assert process.poll() is None, log.read_text()
        await asyncio.sleep(0.2)
        return await fetch(url)

    try:
        await eventually(answers, 180)
        yield
    finally:
        # JupyterLab needs a moment to stop its kernels, which are in sessions of their own.
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(process.wait, 15)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@asynccontextmanager
async def jupyterlab(folder):
    """Its notebooks are in `folder / "work"`."""
    (folder / "work").mkdir()
    port = _free_port()
    url = f"http://127.0.0.1:{port}/lab?token={installs.PASSWORD}"
    options = (
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        f"--IdentityProvider.token={installs.PASSWORD}",
        "--ServerApp.port_retries=0",
        "--ServerApp.root_dir=work",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    )
    async with _serving(folder, url, "jupyter-lab", *options):
        yield Application(url, folder / "work")


@asynccontextmanager
async def wagtail(folder):
    """Its admin, at the sign-in form for `installs.USER` and `installs.PASSWORD`."""
    shutil.copytree(await asyncio.to_thread(installs.wagtail_project), folder, dirs_exist_ok=True)
    address = f"127.0.0.1:{_free_port()}"
    url = f"http://{address}/admin/"
    async with _serving(folder, url, "python", "manage.py", "runserver", "--noreload", address):
        yield Application(url, folder)


@asynccontextmanager
async def streamlit(folder):
    """sources/streamlit_app.py."""
    port = _free_port()
    url = f"http://127.0.0.1:{port}/"
    options = (
        *("--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"),
        *("--server.fileWatcherType=none", "--browser.gatherUsageStats=false"),
    )
    script = shutil.copy(installs.SOURCES / "streamlit_app.py", folder)
    async with _serving(folder, url, "streamlit", "run", script, *options):
        yield Application(url, folder)


async def editor(site, folder, name, text, **options):
    """One of EDITORS, holding `text`. Its Save button writes `folder / "stock.py"`."""

    async def save(request):
        (folder / "stock.py").write_bytes(await request.read())
        return web.Response()

    bundles = await asyncio.to_thread(installs.editor_bundles)
    if bundles not in site.folders:
        site.folders.append(bundles)
    data = {"text": json.dumps(text).replace("<", r"\u003c"), "options": json.dumps(options)}
    page = _EDITOR_PAGE.format(name=name, save=site.route(save), **data)
    return Application(site.page(page), folder)
