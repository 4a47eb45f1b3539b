"""Holds a finished call against the guardrails: a tab can move while it is being worked on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, get_args

from arc_core import urls
from arc_core.addresses import origin_of
from arc_core.echoes import Echoes
from arc_core.secret_parameters import SecretParameters, without_repeats
from arc_core.tabs import Tab
from arc_server.calls.outcome import Outcome
from arc_server.calls.results import HOLDS_ADDRESSES, Dialog, NamedTab, Result
from arc_server.calls.tool import Family, Traits
from arc_server.guardrails.policy import Guardrails
from arc_server.page.navigation import LoadReport
from arc_server.sharing.idle_gate import Waited

_MOVED = " The tab moved there during this call, and what was done before that stands."
_SENTENCES = frozenset({"note", "warning", "error"})
_SCRIPTS_OWN = "result"
"""What `execute_javascript` returns is left as it is."""


def screened(outcome: Outcome, guardrails: Guardrails) -> Outcome:
    """With no secret in any address, and only the origin of a page that may not be read."""
    if echoes := guardrails.secrets.echoes:
        hide = partial(_without_echoes, echoes=echoes)
        outcome = _with_each_part(outcome, hide, hide)
        if outcome.error:
            outcome.error.remedy = hide(outcome.error.remedy)
    screen = _Screen(guardrails, guardrails.secret_addresses.current(), guardrails.handed_over.tab)
    outcome = _with_each_part(outcome, screen, lambda said: screen(said, True))
    if not screen.hidden:
        return outcome
    scrub = partial(_without_repeats, hidden=screen.hidden)
    return _with_each_part(outcome, scrub, scrub)


def _with_each_part(
    outcome: Outcome, of_result: Callable[[Any], Any], of_error: Callable[[Any], Any]
) -> Outcome:
    if error := outcome.error:
        error.cause, error.details = of_error(error.cause), of_error(error.details)
    result, reports = of_result(outcome.result), tuple(map(of_result, outcome.reports))
    return replace(outcome, result=result, reports=reports, tab=of_result(outcome.tab))


def _without_echoes(value: Any, echoes: Echoes) -> Any:
    """A page may show a named secret anywhere, even as the name of a column."""
    hide = partial(_without_echoes, echoes=echoes)
    if isinstance(value, str):
        return hidden if (hidden := echoes.hide(value)) != value else value
    if isinstance(value, Result):
        return value.model_copy(update={name: hide(each) for name, each in value})
    if isinstance(value, list | tuple):
        return list(map(hide, value)) if isinstance(value, list) else tuple(map(hide, value))
    if isinstance(value, dict):
        return {hide(key): hide(item) for key, item in value.items()}
    return value


def _without_repeats(value: Any, hidden: set[tuple[str, str]]) -> Any:
    """A secret of the tab's address comes back in its links, its markup and its requests."""
    if isinstance(value, str):
        return without_repeats(value, hidden) if "=" in value else value
    if isinstance(value, Result):
        return value.model_copy(update=_without_repeats(vars(value), hidden))
    if isinstance(value, list | tuple):
        items = [_without_repeats(item, hidden) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        return {
            key: item if key == _SCRIPTS_OWN else _without_repeats(item, hidden)
            for key, item in value.items()
        }
    return value


def refused_if_moved(
    outcome: Outcome, guardrails: Guardrails, traits: Traits, tab: Tab, first_url: str | None
) -> Outcome:
    """The outcome, or a refusal if the call ended on a page where it may not be."""
    if outcome.blocked:
        return outcome if guardrails.may_read(tab.url) else replace(outcome, reports=())
    # A blank tab holds nothing, and is what a tab shows while its first page is on its way.
    if urls.is_blank(tab.url) or not (traits.touches_page or traits.read_only):
        return outcome
    moved = first_url is not None and tab.url != first_url
    if traits.loads:
        # Until it has loaded, a tab may still show its old page or the new-tab page.
        loaded = any(isinstance(each, LoadReport) and each.loaded for each in outcome.reports)
        if (not moved or urls.is_internal(tab.url)) and not loaded:
            return outcome
        moved = True
    refusal = unreadable = guardrails.refusal(tab.url, changes=False, tab_id=tab.id)
    if traits.family is Family.NAVIGATION and not traits.read_only:
        refusal = guardrails.refusal(tab.url, changes=True, tab_id=tab.id)
    if refusal is None:
        return outcome
    if moved and not traits.read_only:
        refusal.cause += _MOVED
    said = outcome.error.details if outcome.error else {}
    if not unreadable:
        refusal.details = said | refusal.details
        return replace(outcome, error=refusal)
    # Only what names no page is kept.
    if action := said.get("action") or getattr(outcome.result, "action", None):
        refusal.details["action"] = action
    waits = tuple(each for each in outcome.reports if isinstance(each, Waited))
    return Outcome(error=refusal, reports=waits)


@dataclass(frozen=True)
class _Screen:
    guardrails: Guardrails
    secrets: SecretParameters
    handed_over: str | None
    hidden: set[tuple[str, str]] = field(default_factory=set)
    """Each parameter that has been taken out of an address, with its value."""

    def __call__(self, value: Any, addresses: bool = False) -> Any:
        """`addresses`: whether its strings may be addresses."""
        if isinstance(value, Result):
            return self._result(value)
        if (
            isinstance(value, list | tuple)
            and value
            and (addresses or isinstance(value[0], Result))
        ):
            return [self(item, addresses) for item in value]
        if addresses and isinstance(value, dict):
            return {key: self(item, True) for key, item in value.items()}
        if addresses and isinstance(value, str) and (shown := self.secrets.hide(value)) != value:
            self.hidden.update(self.secrets.hidden_from(value))
            return shown
        return value

    def _result(self, result: Result) -> Result:
        marked, held = _address_fields(type(result)), vars(result)
        shown = held | self._withheld(result) if self.guardrails.restricts(changes=False) else held
        if isinstance(result, NamedTab) and result.id == self.handed_over and result.url:
            shown = shown | {"title": "", "url": origin_of(result.url) or "", "withheld": True}
        screened = ((name, self(value, name in marked)) for name, value in shown.items())
        changed = {name: value for name, value in screened if value is not held[name]}
        return result.model_copy(update=changed) if changed else result

    def _withheld(self, result: Result) -> dict[str, object]:
        rules = self.guardrails
        if isinstance(result, NamedTab) and result.url is not None:
            title = result.title and rules.shown_title(result.id, result.url, result.title)
            if result.url and not rules.may_read(result.url):
                return {"title": title, "url": origin_of(result.url) or "", "withheld": True}
            return {"title": title}
        if isinstance(result, Dialog) and not all(map(rules.may_read, result.judged_by)):
            origin = origin_of(result.url) or ""
            return {"message": "", "default_prompt": "", "url": origin, "withheld": True}
        return {}


@cache
def _address_fields(kind: type[Result]) -> frozenset[str]:
    """Those declared as an `Address`. So is any `url`, and a sentence of ours may quote one."""

    def marked(annotation: object) -> bool:
        return annotation is HOLDS_ADDRESSES or any(map(marked, get_args(annotation)))

    return frozenset(
        name
        for name, declared in kind.model_fields.items()
        if name in {"url", *_SENTENCES}
        or any(map(marked, (declared.annotation, *declared.metadata)))
    )
