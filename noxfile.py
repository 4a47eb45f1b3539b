"""The project's tasks. They run in .venv, which scripts/install makes: `.venv/bin/nox -l`."""

import json
import os
import sys
import tempfile
from pathlib import Path

import nox

ROOT = Path(__file__).parent
BIN = Path(sys.executable).parent
ON_FIREFOX = (
    *("cases", "dialogs", "downloads", "frames", "navigation", "pdfs", "screenshots", "secrets"),
    *("tabs", "uploads"),
)

nox.options.default_venv_backend = "none"
nox.options.sessions = ["tests", "lint", "types"]
# Hundreds of processes import the same modules, so they should be compiled only once.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"


@nox.session
def tests(session: nox.Session) -> None:
    """The whole suite, or whatever the arguments name."""
    from arc_simulator.chromium import find_chromium

    if not find_chromium():
        session.error("The tests need Chromium or Chrome: scripts/install says how to get one.")
    if session.posargs:
        session.run("pytest", *session.posargs)
        return
    # Core's tests run apart, so that measuring their coverage slows no other.
    session.run("pytest", "-q", "-n", "2", "tests/core", "--cov=arc_core")
    session.run("pytest", "-q", "-n", "4", "--dist", "loadgroup", "--ignore", "tests/core")


@nox.session
def firefox(session: nox.Session) -> None:
    """Firefox's own tests and the main part of the tool suite. `-- tests/tools` runs all of it."""
    session.run("scripts/install", "firefox", external=True)
    main_part = ["tests/firefox", *(f"tests/tools/test_{name}.py" for name in ON_FIREFOX)]
    arguments = session.posargs or ["-n", "2", "--dist", "loadgroup", *main_part]
    session.run("pytest", "-q", *arguments, env={"TEST_BACKENDS": "firefox"})


@nox.session
def replay(session: nox.Session) -> None:
    """Run the server against recordings/. It needs no browser."""
    arguments = session.posargs or ["-q", "--tb=short", "tests/simulator/replay"]
    session.run("pytest", *arguments, env={"ARC_SIM_CHROMIUM": "/nonexistent"})


@nox.session
def record(session: nox.Session) -> None:
    """Record every scenario, or those named, from the live simulator into recordings/."""
    recording = ("simulator", "record", *session.posargs, "--out", str(ROOT / "recordings"))
    session.run("simulator", "live", "--browser", "arc", "--devtools", "--", *recording)


@nox.session
def lint(session: nox.Session) -> None:
    """ruff, the import contracts, ESLint, and whether the bundle is what its sources build."""
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("lint-imports")
    _install_npm_packages(session)
    session.run("npx", "--no", "eslint", ".")
    session.run("node", "page_js/build/bundle.mjs", "--check")


@nox.session
def types(session: nox.Session) -> None:
    """mypy --strict on the Python source, and tsc on page_js and the extension."""
    session.run("mypy")
    _install_npm_packages(session)
    session.run("npx", "--no", "tsc")


@nox.session
def bundle(session: nox.Session) -> None:
    """Build page_js/arc_page_js/bundle.js from page_js/src."""
    _install_npm_packages(session)
    session.run("node", "page_js/build/bundle.mjs")


@nox.session
def docs(session: nox.Session) -> None:
    """Write the generated pages of docs/, and the methods of the Python API."""
    session.run("python", "docs/generate.py")


@nox.session
def frameworks(session: nox.Session) -> None:
    """Real React, Vue and Lit forms and two editors, fetched from npm."""
    session.run("pytest", "-q", "tests/frameworks", *session.posargs)


@nox.session
def apps(session: nox.Session) -> None:
    """Whole jobs in real JupyterLab, Wagtail, Streamlit and code editors. `-- -k` picks some."""
    session.run("pytest", "-q", "-rx", "tests/apps", *session.posargs)


@nox.session
def desktop(session: nox.Session) -> None:
    """A person types in a real window while an agent works. Needs Xvfb, Openbox and xdotool."""
    session.run("pytest", "-q", "-rP", "tests/headed", *session.posargs)


@nox.session
def real_pages(session: nox.Session) -> None:
    """Roles, names and reply sizes on Swagger UI and on Python's manual (or the folder named)."""
    manual = session.posargs[0] if session.posargs else "/usr/share/doc/python3.11/html"
    if not Path(manual).is_dir():
        session.error("Install Debian's python3.11-doc, or name a copy of its HTML after --.")
    with tempfile.TemporaryDirectory() as folder:
        fetch = ("install", "--silent", "--ignore-scripts", "--prefix", folder)
        session.run("npm", *fetch, "swagger-ui-dist@5.36.0")
        swagger = f"{folder}/node_modules/swagger-ui-dist"
        session.run("python", "-m", "tests.support.accessibility", manual, swagger)


@nox.session
def fuzz(session: nox.Session) -> None:
    """Every property test with many more examples and a new seed, and every tool's arguments."""
    arguments = session.posargs or ["-m", "hypothesis", "-n", "2", "--dist", "loadgroup", "-rP"]
    session.run("pytest", "-q", *arguments, env={"HYPOTHESIS_PROFILE": "fuzz"})


@nox.session
def bench(session: nox.Session) -> None:
    """Measure beside the peers, or run the module of benchmarks/ that is named."""
    named = bool(session.posargs) and not session.posargs[0].startswith("-")
    name, *arguments = session.posargs if named else ["peers", *session.posargs]
    session.run("python", "-m", f"benchmarks.{name}", *arguments)


@nox.session
def soak(session: nox.Session) -> None:
    """10,000 calls on each back end, then as many with faults. `-- --help` shows the choices."""
    session.run("python", "-m", "tests.soak", *session.posargs)


@nox.session
def package(session: nox.Session) -> None:
    """Build the wheel, and run the examples with it and from a git URL, outside the checkout."""
    with tempfile.TemporaryDirectory() as folder, session.chdir(folder):
        session.run("uv", "build", "--quiet", "--out-dir", "dist", str(ROOT))
        (wheel,) = Path("dist").glob("*.whl")
        session.run("uv", "venv", "--quiet", "--python", sys.executable, "venv")
        session.run("uv", "pip", "install", "--quiet", "--python", "venv", f"{wheel}[sim]")
        installed = Path(folder, "venv/bin")
        job = (str(installed / "python"), str(ROOT / "examples/sign_in.py"))
        simulated = (str(installed / "simulator"), "live", "--")
        server = str(installed / "arc-control-server")
        from_git = ("uvx", "--from", f"git+{ROOT.as_uri()}", "arc-control-server")
        session.run(*simulated, *job, server)
        session.run(*job, server, "--browser", "launch", "--headless", env=_own_state(folder))
        session.run(*from_git, "--version")
        session.run(*simulated, *job, *from_git)
        example = str(ROOT / "examples/read_page.py")
        session.run(str(installed / "python"), example, env=_own_state(folder))
        with_git = ("uv", "run", "--quiet", "--no-project", "--with", f"git+{ROOT.as_uri()}")
        # Isolated: or uv would build on the checkout's own environment, which is on the PATH.
        session.run(*with_git, "--isolated", example, env=_own_state(folder))
        _pull_reaches_uvx(session, Path(folder, "clone"))


def _pull_reaches_uvx(session: nox.Session, clone: Path) -> None:
    session.run("git", "clone", "--quiet", str(ROOT), str(clone))
    version = ("uvx", "--quiet", "--from", str(clone), "arc-control-server", "--version")
    session.run(*version)
    with (clone / "packages/server/arc_server/__init__.py").open("a") as source:
        source.write('print("changed")\n')
    if "changed" not in str(session.run(*version, silent=True)):
        session.error("uvx ran an old build of a clone that has changed: see uv's cache-keys.")


def _install_npm_packages(session: nox.Session) -> None:
    """npm takes seconds to find that it has nothing to do, so it runs only if a pin is not met."""
    pins = json.loads((ROOT / "package.json").read_bytes())["devDependencies"]
    for name, version in pins.items():
        manifest = ROOT / "node_modules" / name / "package.json"
        if not manifest.exists() or json.loads(manifest.read_bytes())["version"] != version:
            session.run("npm", "install", "--silent", "--no-audit", "--no-fund")
            return


def _own_state(folder: str) -> dict[str, str]:
    return {"ARC_MCP_STATE_DIR": str(Path(folder, "state"))}
