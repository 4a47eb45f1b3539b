import asyncio

SECRETS = """
<meta name="csrf-token" content="hush-meta">
<form>
  <input type="password" id="shown" value="hush-password" data-copy="hush-password">
  <input autocomplete="one-time-code" value="hush-code">
  <input name="cardNumber" value="hush-card">
  <input aria-label="Reference" value="4111 1111 1111 1111">
  <input type="hidden" name="_csrf" value="hush-token">
  <input type="hidden" name="page" value="seventeen">
  <label>Recovery code <textarea>hush-area</textarea></label>
  <button aria-labelledby="shown">Go</button>
  <h1>Enter <input type="password" value="hush-heading"></h1>
</form>
<div><template shadowrootmode="open"><input type="password" value="hush-shadow"></template></div>
<template><p><input type="password" value="hush-template"></p></template>
<iframe srcdoc="<input type=password value='hush-frame'>"></iframe>
"""


async def test_every_selector_form_finds_what_a_reader_sees(arc):
    tab = await arc.open("reading.html")

    async def found(selector, **more):
        reply = await tab.call("query_elements", selector=selector, **more)
        return [element["attrs"].get("id", element["tag"]) for element in reply["elements"]]

    assert await found("text=save") == ["save", "p", "button"]
    assert await found("text=save", exact=True) == ["save"]
    assert await found("text=harvest chart") == ["text"]
    assert await found("text=Figs", exact=True) == ["li"]
    assert await found("text=sold out", visible_only=True) == []
    assert await found("text=Share") == ["button"]
    assert await found("label=size", exact=True) == ["select"]
    assert await found("label=ask") == await found("placeholder=note") == ["input"]
    assert await found("role=button[name=Save]") == ["save"]
    assert await found("role=heading") == await found("h1, h2") == ["h1", "h2"]
    assert await found("role=listitem[name~=plum]") == ["li"]
    assert (await tab.fails("query_elements", selector="a["))["code"] == "invalid_selector"


async def test_text_markup_links_and_overview(arc):
    tab = await arc.open("reading.html")

    text = (await tab.call("get_page_content"))["text"]
    start = await tab.call("get_page_content", max_chars=30)
    rest = await tab.call("get_page_content", offset=start["nextOffset"])
    items = await tab.call("get_page_content", selector="li")
    form = await tab.call("get_html", selector="form")
    host = await tab.call("get_html", selector="#host", outer=False)
    past = await tab.fails("get_html", selector="li", nth=2)
    links = await tab.call("get_links", unique=True)
    info = await tab.call("get_page_info")

    assert "Picked this morning.\nPress Save" in text and "Share\nQuestions" in text
    assert "sold out" not in text and "No refunds" not in text
    assert start["truncated"] and start["text"] + rest["text"] == text
    assert (items["text"], items["matched"]) == ("Plums\n\nFigs", 2)
    assert form["html"] == await tab.evaluate("document.forms[0].outerHTML")
    assert host["html"].endswith("<button><slot></slot></button></template>Share")
    assert (past["code"], past["matched"]) == ("no_match", 2)
    assert [link["text"] for link in links["links"]] == ["Apples", "Pears"]
    assert (links["total"], links["collapsed"]) == (3, 1)
    assert (await tab.call("get_links", query="PEAR"))["links"][0]["href"] == arc.site.url("pears")
    assert [heading["text"] for heading in info["headings"]] == ["Order fruit", "Questions"]
    assert info["counts"] == {"links": 3, "forms": 1, "inputs": 5, "buttons": 3, "iframes": 1}
    assert (info["description"], info["textLength"]) == ("Fruit by post", len(text))


async def test_no_read_holds_a_secret(arc):
    tab = await arc.open(SECRETS)
    await tab.snapshot()
    await tab.evaluate("document.getElementById('shown').type = 'text'")

    replies = [
        await tab.snapshot(),
        await tab.call("find", query="textbox"),
        await tab.call("get_page_content", selector="*"),
        await tab.call("query_elements", selector="*", verbose=True),
        await tab.call("get_page_info"),
        html := await tab.call("get_html"),
    ]

    for reply in replies:
        assert "hush" not in reply.raw and "4111 1111" not in reply.raw
    assert "seventeen" in html["html"]
    assert (await tab.call("query_elements", selector="text=hush"))["total"] == 0


async def test_waits_end_when_the_page_changes_and_say_what_they_last_saw(arc):
    tab = await arc.open("<p id=state>Working</p><p id=late hidden>Order&nbsp;42\nshipped</p>")
    missed = await tab.fails("wait_for_selector", selector="#late", timeout_ms=0)
    unseen = await tab.fails("wait_for_text", texts=["shipped"], selector="#late", timeout_ms=0)

    shown, gone, text, pattern, _ = await asyncio.gather(
        tab.call("wait_for_selector", selector="#late"),
        tab.call("wait_for_text", texts=["working"], state="absent"),
        tab.call("wait_for_text", texts=["never", "ORDER 42 shipped"]),
        tab.call("wait_for_text", regex=r"Order \d+", case_sensitive=True),
        tab.evaluate("state.remove(); late.hidden = false"),
    )

    assert (missed["timedOut"], missed["count"], missed["visible"]) == (True, 1, 0)
    assert (unseen["found"], unseen["scopeMatches"]) == (False, 1)
    assert shown["first"]["attrs"] == {"id": "late"} and not gone["found"]
    assert (text["matched"], text["context"]) == ("ORDER 42 shipped", "Order 42 shipped")
    assert pattern["matched"] == r"/Order \d+/"
    dead = await tab.call("wait_for_selector", selector="ref=e9", state="absent")
    assert dead["staleRef"] == "e9"


async def test_a_bad_or_endless_regex_is_refused_and_the_tab_lives(arc):
    tab = await arc.open(f"<p>{'a' * 60}!</p>")

    assert (await tab.fails("wait_for_text", regex="("))["code"] == "bad_regex"
    assert (await tab.fails("wait_for_text", texts=[]))["code"] == "invalid_arguments"
    assert (await tab.fails("wait_for_text", regex="(a+)+$"))["code"] == "regex_too_slow"
    assert (await tab.text()).endswith("!")
