"""The applications' packages, installed once and kept outside the checkout.

They go under TEST_APPS_CACHE, or else the user's cache folder. Each install is named for the files
that decide its content, so a changed pin makes a new one, and checkouts share the rest.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
SOURCES = HERE / "sources"
USER, PASSWORD = "editor", "apples-and-pears"


def _run(*command, **options):
    subprocess.run(["nice", *map(str, command)], check=True, stdin=subprocess.DEVNULL, **options)


def _cached(name, inputs, build):
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    root = Path(os.environ.get("TEST_APPS_CACHE") or caches / "arc-control-server/apps")
    digest = hashlib.sha256(b"\0".join(file.read_bytes() for file in inputs)).hexdigest()[:12]
    folder = root / f"{name}-{digest}"
    root.mkdir(parents=True, exist_ok=True)
    with (root / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            (folder / "complete").touch()
    return folder


def programs():
    """The `bin` folder of a virtual environment that holds requirements.txt."""

    def build(folder):
        uv = Path(sys.executable).with_name("uv")
        _run(uv, "venv", "--quiet", "--python", sys.executable, folder / "venv")
        wanted = ("--compile-bytecode", "--requirements", HERE / "requirements.txt")
        _run(uv, "pip", "install", "--quiet", "--python", folder / "venv", *wanted)

    return _cached("python", [HERE / "requirements.txt"], build) / "venv/bin"


def wagtail_project():
    """A new Wagtail project with its database, to be copied: migrating it takes a while."""
    models = SOURCES / "wagtail_models.py"

    def build(folder):
        project = folder / "project"
        project.mkdir()
        _run(programs() / "wagtail", "start", "harbour", project, stdout=subprocess.DEVNULL)
        shutil.copy(models, project / "home/models.py")
        page = "<h1>{{ page.title }}</h1>{% image page.photo original %}{{ page.body|richtext }}"
        template = "{% load wagtailcore_tags wagtailimages_tags %}" + page
        (project / "home/templates/home/article.html").write_text(template)
        # Neither asks the internet: one looks for a newer Wagtail, the other for the user's face.
        offline = "WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n"
        (project / "harbour/settings/local.py").write_text(offline)
        environ = os.environ | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}
        for command in (
            ["makemigrations"],
            ["migrate"],
            ["createsuperuser", "--noinput", "--username", USER, "--email", "editor@example.com"],
        ):
            manage = (programs() / "python", "manage.py", *command, "--verbosity", "0")
            _run(*manage, cwd=project, env=environ)

    return _cached("wagtail", [HERE / "requirements.txt", models], build) / "project"


def editor_bundles():
    """A folder with NAME.js, and NAME.css if it has styles, for each sources/NAME.mjs."""
    scripts = sorted(SOURCES.glob("*.mjs"))

    def build(folder):
        for file in (HERE / "package.json", *scripts):
            shutil.copy(file, folder)
        _run("npm", "install", "--silent", "--no-audit", "--no-fund", cwd=folder)
        options = ("--bundle", "--minify", "--outdir=built", "--loader:.ttf=dataurl")
        names = (script.name for script in scripts)
        _run("node_modules/.bin/esbuild", *names, *options, "--log-level=error", cwd=folder)

    return _cached("editors", [HERE / "package.json", *scripts], build) / "built"
