"""Holds a finished call against the guardrails: a tab can move while it is being worked on."""

from typing import Any

from arc_core import urls
from arc_core.addresses import origin_of
from arc_core.redaction import without_passwords
from arc_core.tabs import Tab
from arc_server.guardrails.policy import Guardrails
from arc_server.reply import Reply
from arc_server.tool import Family, Traits

_MOVED = " The tab moved there during this call, and what was done before that stands."
_NAMES_NO_PAGE = ("action", "waitedForUserMs")
_TAB_KEYS = frozenset({"id", "title", "url"})
_DIALOG_KEYS = frozenset({"message", "defaultPrompt", "url"})
_PAGES_OWN_DATA = frozenset({"result", "records"})
# A page with no title has its address for one.
_ADDRESS_KEYS = frozenset({"url", "urlBefore", "from", "to", "title"})


def screened(
    reply: Reply, guardrails: Guardrails, traits: Traits, tab: Tab, first_url: str | None
) -> Reply:
    """The reply, or a refusal if the call ended on a page where it may not be."""
    if reply.body.get("blocked") is True or not (traits.touches_page or traits.read_only):
        return reply
    # A blank tab holds nothing, and is what a tab shows while its first page is on its way.
    if urls.is_blank(tab.url):
        return reply
    moved = first_url is not None and tab.url != first_url
    if traits.loads:
        # Until it has loaded, a tab may still show its old page or the new-tab page.
        if (not moved or urls.is_internal(tab.url)) and not reply.body.get("loaded"):
            return reply
        moved = True
    unreadable = guardrails.refusal(tab.url, changes=False, tab_id=tab.id)
    refusal = unreadable
    if traits.family is Family.NAVIGATION and not traits.read_only:
        refusal = guardrails.refusal(tab.url, changes=True, tab_id=tab.id)
    if refusal is None:
        return reply
    if moved and not traits.read_only:
        refusal.cause += _MOVED
    body = Reply.of_error(refusal).body
    if unreadable:
        return Reply(body | {key: reply.body[key] for key in _NAMES_NO_PAGE if key in reply.body})
    body["tab"] = reply.body.get("tab", {}) | body["tab"]
    return Reply(reply.body | body)


def hide_passwords(part: Any) -> None:
    """Take them out of each address in a reply."""
    if isinstance(part, list):
        for item in part:
            hide_passwords(item)
    elif isinstance(part, dict):
        for key, item in part.items():
            if key in _ADDRESS_KEYS and isinstance(item, str):
                part[key] = without_passwords(item)
            elif key not in _PAGES_OWN_DATA:
                hide_passwords(item)


def veil_tabs(part: Any, guardrails: Guardrails) -> None:
    """Leave only the origin of each tab or dialog in a reply that may not be read."""
    if isinstance(part, list):
        for item in part:
            veil_tabs(item, guardrails)
    elif isinstance(part, dict):
        if all(isinstance(part.get(key), str) for key in _TAB_KEYS):
            url = part["url"]
            part["title"] = guardrails.shown_title(part["id"], url, part["title"])
            if url and not guardrails.may_read(url):
                part.update(url=origin_of(url) or "", withheld=True)
        elif part.keys() >= _DIALOG_KEYS and not guardrails.may_read(url := str(part["url"])):
            part.update(message="", defaultPrompt="", url=origin_of(url) or "", withheld=True)
        for key, item in part.items():
            if key not in _PAGES_OWN_DATA:
                veil_tabs(item, guardrails)
