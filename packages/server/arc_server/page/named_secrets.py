"""Where a named secret may go, and what may not be done with a page that shows one."""

import secrets
from contextlib import suppress
from typing import TypeVar

from arc_core.addresses import origin_of
from arc_server.browsers.errors import PageUnreachable
from arc_server.guardrails.refusals import Blocked
from arc_server.guardrails.secret_stores import Secret
from arc_server.page import ops
from arc_server.page.ops import Operation
from arc_server.page.page import Page
from arc_server.page.targets import Target

T = TypeVar("T")

_RULE = "named_secrets"


class SecretShows(Blocked):
    remedy = "Read the page as text, or first make it hide the value."

    def __init__(self) -> None:
        super().__init__("The page shows a named secret, which a picture would hold.", _RULE)


async def with_secret(page: Page, op: Operation[T], target: Target, secret: Secret) -> Operation[T]:
    """The operation with the secret for its value. It then fills only the field approved here.

    The value leaves the server only after this, so a page that may not have it is never sent it.
    """
    token = secrets.token_hex(12)
    origin = await page.run(ops.secret_field(token=token), target)
    if not secret.belongs_on(origin):
        found = origin_of(origin) or "a page with no origin"
        cause = f"The secret {secret.name} is for {secret.origin}, and that field is on {found}."
        raise Blocked(cause, _RULE)
    return op.with_args(value=secret.value, entrusted=token)


async def admit_script_url(page: Page) -> None:
    """A `javascript:` URL is a script of the agent's like any other."""
    with suppress(*(() if page.guard.rules.secrets.echoes else (PageUnreachable,))):
        await page.run(ops.admit_script())


async def require_none_shown(page: Page) -> None:
    """Before a picture, from which no value can be taken out."""
    echoes = page.guard.rules.secrets.echoes
    if echoes and echoes.occur_in(await page.run(ops.legible_text())):
        raise SecretShows
