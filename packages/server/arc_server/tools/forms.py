"""Setting the values of fields."""

from typing import Annotated, Any

from pydantic import Field

from arc_core.errors import ToolError
from arc_core.selectors import InvalidSelector
from arc_server.browsers.page_script import PageFault
from arc_server.calls.arguments import Arguments, Text
from arc_server.calls.call import Call
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.page import ops
from arc_server.page.input.hands import Hands, Input, InputChoice
from arc_server.page.ops import Selected, Submission
from arc_server.page.page import Page
from arc_server.page.settling import Acting, ActingAtOnce, Undone, settling
from arc_server.page.targets import MatchesKeepChanging, Nth, OnElement, Target

_LONGEST_VALUE = 1_000_000
_REFORMATTED = "The page reformatted the value."
_BY_SCRIPT = "No form was submitted, but a script acted on Enter. Do not send it again."
_DROPPED = {
    "ok": False,
    "code": Undone.code,
    "error": "The page dropped this value as a later field was set. Set it last.",
}
# These say that the rest of the form is out of reach too.
_ENDS_THE_FORM = ("blocked", "origin_changed", "document_changed")

Value = Annotated[Text, Field(max_length=_LONGEST_VALUE)]


class Fill(OnElement, Acting):
    """Replace the text of an input, textarea or editor, or set a slider. Fails if the field does
    not keep it. Dates are YYYY-MM-DD."""

    value: Value
    submit: bool = Field(False, description="Then submit its form, as Enter does.")
    input: Input = "auto"


class Filled(ops.FillDone):
    note: str | None = None


@tool("Fill Field", Family.INTERACTION, Effect.CHANGES_PAGE, carries_values=True)
async def fill(args: Fill, page: Page, call: Call, choice: InputChoice) -> Filled:
    async with choice.hands(args.input, args, page, call, may_open_tabs=args.submit) as hands:
        done = await hands.run(ops.fill(value=args.value, submit=args.submit), args.target)
    note = _REFORMATTED if done.reformatted else None
    if args.submit and not done.submitted:
        note = "The page navigated or opened a dialog as the value went in, before any Enter."
    return Filled(**vars(done), note=_BY_SCRIPT if done.by_script else note)


class FormField(Arguments):
    selector: Text
    value: Value
    nth: Nth = 0
    exact: bool = False


class FillForm(ActingAtOnce):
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
    if args.submit and "settle_ms" not in args.model_fields_set:
        args = args.model_copy(update={"settle_ms": Acting().settle_ms})
    rows: list[RowSet | RowFailed] = []
    async with settling(args, page, call, may_open_tabs=args.submit):
        try:
            for field in args.fields:
                rows.append(await _set(page, field, rows))
        finally:
            failed = sum(not row.ok for row in rows)
            call.report(FormRows(filled=len(rows) - failed, failed=failed, fields=rows))
        if failed:
            raise FieldsFailed(f"{failed} of {len(rows)} fields could not be set.")
        done = await Hands(page).run(ops.submit_fields()) if args.submit else Submission()
    return FormSent(**vars(done), note=_BY_SCRIPT if done.by_script else None)


async def _set(page: Page, field: FormField, rows: list[RowSet | RowFailed]) -> RowSet | RowFailed:
    """Also fails those of the earlier `rows` whose values the page has dropped since."""
    index = len(rows)
    row: dict[str, Any] = {"index": index, "selector": field.selector}
    # The rest of a form is never written into the page that one of its fields led to.
    within = page.last.document if index and page.last else None
    try:
        target = Target(field.selector, field.nth, field.exact)
        op = ops.set_field(value=field.value, row=index, within=within)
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
