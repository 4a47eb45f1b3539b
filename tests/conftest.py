import os
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.support.backends import FIREFOX, NO_PORT
from tests.support.site import serve_site

# No test may reach a real keychain, even by mistake.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"

# CI is seeded and quick; `nox -s fuzz` searches further, from a new seed each time.
_slow_is_fine = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile(
    "quick", derandomize=True, database=None, max_examples=100, **_slow_is_fine
)
settings.register_profile("fuzz", max_examples=2000, **_slow_is_fine)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
if settings().derandomize:
    # Hypothesis also draws on the literals of the modules imported so far, and has no setting
    # against that. The examples would depend on which tests ran before.
    patch.object(providers, "_get_local_constants", lambda: providers._local_constants).start()

ONE_BROWSER = (
    "tests/extension/",
    "tests/server/browsers/chromium/",
    "tests/server/browsers/apple_port/",
)

ALIKE_ON_DIA = tuple(
    f"tests/tools/test_{name}.py"
    for name in (
        *("cases", "clicking", "consequences", "extract", "filling", "observing", "refs"),
        *("saving", "seeing", "snapshots", "trusted_input"),
    )
)
"""These try what happens inside a page, where Dia runs the same code as Arc. To keep CI short, they
run on Dia only when TEST_BACKENDS names it."""


def _backend(item):
    return item.callspec.params.get("backend") if hasattr(item, "callspec") else None


def _deselect_by_backend(config, items):
    """Each of the markers keeps a test to the back ends on which it means something."""

    def misplaced(item):
        if _backend(item) == FIREFOX and item.get_closest_marker("not_on_firefox"):
            return True
        if _backend(item) == "dia" and item.nodeid.startswith(ALIKE_ON_DIA):
            return "TEST_BACKENDS" not in os.environ or item.get_closest_marker("without_devtools")
        no_port = _backend(item) == NO_PORT
        return item.get_closest_marker("needs_devtools" if no_port else "without_devtools")

    left_out = set(filter(misplaced, items))
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Tests that share a browser go to one process: those of a back end, folder or file."""
    _deselect_by_backend(config, items)
    for item in items:
        file = item.nodeid.partition("::")[0]
        folder = next((each for each in ONE_BROWSER if file.startswith(each)), None)
        group = _backend(item) or folder or file
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _output_folder(tmp_path_factory):
    """For every server that inherits this environment, as those on the simulator do."""
    with patch.dict(os.environ, ARC_MCP_OUTPUT_DIR=str(tmp_path_factory.mktemp("output"))):
        yield


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
async def site():
    async with serve_site() as site:
        yield site
