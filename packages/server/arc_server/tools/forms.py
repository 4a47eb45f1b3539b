"""Setting the values of fields."""

from typing import Any, Self

from pydantic import Field, model_validator

from arc_core.errors import InvalidArguments, ToolError
from arc_core.selectors import InvalidSelector
from arc_server.browsers.page_script import PageFault
from arc_server.calls.arguments import Arguments, Text
from arc_server.calls.call import Call
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.guardrails.secret_stores import Secret
from arc_server.page import ops
from arc_server.page.input.hands import Hands, Input, InputChoice
from arc_server.page.named_secrets import with_secret
from arc_server.page.ops import Selected, Submission
from arc_server.page.page import Page
from arc_server.page.settling import Acting, Undone, settling
from arc_server.page.targets import MatchesKeepChanging, Nth, OnElement, Target

_LONGEST_VALUE = 1_000_000
_REFORMATTED = "The page reformatted the value."
_BY_SCRIPT = "No form was submitted, but a script acted on Enter. Do not send it again."
_NEVER_TRUSTED = "Trusted input goes wherever the focus is by then, so it never carries a secret."
_DROPPED = {
    "ok": False,
    "code": Undone.code,
    "error": "The page dropped this value as a later field was set. Set it last.",
}
# These say that the rest of the form is out of reach too.
_ENDS_THE_FORM = ("blocked", "origin_changed", "document_changed")


class ValueOrSecret(Arguments):
    value: Text | None = Field(None, max_length=_LONGEST_VALUE)
    secret: Text | None = Field(None, description="In place of value: a stored secret's name.")

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if self.value is None and self.secret is None:
            raise ValueError("value: Field required, unless secret is given")
        if self.value is not None and self.secret is not None:
            raise ValueError("give value or secret, not both")
        return self

    async def stored(self, page: Page) -> Secret | None:
        return None if self.secret is None else await page.guard.rules.secrets.get(self.secret)


class Fill(ValueOrSecret, OnElement, Acting):
    """Replace the text of an input, textarea or editor, or set a slider. Fails if the field does
    not keep it. Dates are YYYY-MM-DD."""

    submit: bool = Field(False, description="Then submit its form, as Enter does.")
    input: Input = "auto"


class Filled(ops.FillDone):
    note: str | None = None


@tool("Fill Field", Family.INTERACTION, Effect.CHANGES_PAGE, carries_values=True)
async def fill(args: Fill, page: Page, call: Call, choice: InputChoice) -> Filled:
    op, how = ops.fill(value=args.value or "", submit=args.submit), args.input
    if secret := await args.stored(page):
        if how == "trusted":
            raise InvalidArguments(_NEVER_TRUSTED, remedy="Leave out input.")
        op, how = await with_secret(page, op, args.target, secret), "synthetic"
    async with choice.hands(how, args, page, call, may_open_tabs=args.submit) as hands:
        done = await hands.run(op, args.target)
    note = _REFORMATTED if done.reformatted else None
    if args.submit and not done.submitted:
        note = "The page navigated or opened a dialog as the value went in, before any Enter."
    return Filled(**vars(done), note=_BY_SCRIPT if done.by_script else note)


class FieldChoice(Arguments):
    selector: Text
    nth: Nth = 0
    exact: bool = False


class FormField(ValueOrSecret, FieldChoice):
    pass


class FillForm(Acting):
    """Set fields in order: text, a select (an option's value or label), a checkbox (true or
    false) or a radio (true, or a value or label in its group)."""

    fields: list[FormField] = Field(min_length=1, max_length=50)
    submit: bool = Field(False, description="Then submit the form, if every field was set.")


class FormRow(Result):
    index: int
    selector: str
    ok: bool


class RowSet(ops.FieldSet, FormRow):
    note: str | None = None


class RowFailed(FormRow):
    matches: int | None
    code: str
    error: str
    new_ref: str | None = None
    available: list[dict[str, str]] | None = None
    total: int | None = None
    """How many options there are, of which `available` has the first."""


class FormRows(Result):
    filled: int
    failed: int
    fields: list[RowSet | RowFailed]


class FormSent(Submission):
    note: str | None = None


class FieldsFailed(ToolError):
    code = "fields_failed"
    remedy = "See `fields`, and send only the failed ones again. Nothing was submitted."


@tool("Fill Form", Family.INTERACTION, Effect.CHANGES_PAGE, carries_values=True)
async def fill_form(args: FillForm, page: Page, call: Call) -> FormSent:
    secrets = [await field.stored(page) for field in args.fields]
    rows: list[RowSet | RowFailed] = []
    async with settling(args, page, call, may_open_tabs=args.submit):
        try:
            for field, secret in zip(args.fields, secrets, strict=True):
                rows.append(await _set(page, field, secret, rows))
        finally:
            failed = sum(not row.ok for row in rows)
            call.report(FormRows(filled=len(rows) - failed, failed=failed, fields=rows))
        if failed:
            raise FieldsFailed(f"{failed} of {len(rows)} fields could not be set.")
        done = await Hands(page).run(ops.submit_fields()) if args.submit else Submission()
    return FormSent(**vars(done), note=_BY_SCRIPT if done.by_script else None)


async def _set(
    page: Page, field: FormField, secret: Secret | None, rows: list[RowSet | RowFailed]
) -> RowSet | RowFailed:
    """Also fails those of the earlier `rows` whose values the page has dropped since."""
    index = len(rows)
    row: dict[str, Any] = {"index": index, "selector": field.selector}
    # The rest of a form is never written into the page that one of its fields led to.
    within = page.last.document if index and page.last else None
    try:
        target = Target(field.selector, field.nth, field.exact)
        op = ops.set_field(value=field.value or "", row=index, within=within)
        if secret:
            op = await with_secret(page, op, target, secret)
        done = await Hands(page).run(op, target)
    except (PageFault, InvalidSelector, MatchesKeepChanging) as error:
        if error.code in _ENDS_THE_FORM:
            raise
        failure = {"matches": None, **error.details, "code": error.code, "error": str(error)}
        return RowFailed.model_validate(row | failure | {"ok": False})
    for earlier in rows:
        if earlier.index in done.undone:
            rows[earlier.index] = RowFailed.model_validate(earlier.model_dump() | _DROPPED)
    note = _REFORMATTED if done.reformatted else None
    return RowSet(**row, **vars(done), ok=True, note=note)


class SelectOption(Acting):
    """Choose an option of a <select>. For any other dropdown, click it and then its option."""

    selector: Text
    option: Text = Field(description="Its value or label; a JSON list for a multiple select.")


@tool("Select Option", Family.INTERACTION, Effect.CHANGES_PAGE, carries_values=True)
async def select_option(args: SelectOption, page: Page, call: Call) -> Selected:
    async with settling(args, page, call, may_open_tabs=False):
        return await page.run(ops.select_option(option=args.option), Target(args.selector))
