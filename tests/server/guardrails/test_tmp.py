import pytest
from tests.server.guardrails.test_origins import (
    test_a_redirect_is_a_failure_and_its_tab_can_be_read_led_away_and_closed as t,
)


@pytest.mark.parametrize("n", range(12))
async def test_it(guarded, site, n):
    await t(guarded, site)
