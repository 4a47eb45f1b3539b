import pytest

from tests.support.chromium import start_chromium


@pytest.fixture(scope="package")
async def chromium():
    async with start_chromium() as chromium:
        yield chromium
