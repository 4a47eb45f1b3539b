"""What Apple Events alone cannot reach is said, and never passed over."""


async def test_a_frame_of_another_origin_is_reported_as_not_read(agent, site):
    inner = site.page("<button>Pay</button>", host="localhost")
    tab = await agent.open(f"<iframe src='{inner}?token=abc123'></iframe>")

    page, found = await tab.snapshot(interactive_only=True), await tab.call("find", query="Pay")
    (frame,) = (await tab.call("list_frames"))["frames"]
    text = await tab.fails("get_page_content", selector=f"ref={frame['ref']}")

    assert page["snapshot"].endswith("(cross-origin, contents not inspected: it takes DevTools)")
    assert "not searched: it takes DevTools" in found["note"]
    assert (frame["readable"], frame["reason"]) == (False, "it takes DevTools")
    assert frame["url"].startswith(inner) and "abc123" not in frame["url"]
    assert text["code"] == "frame_unreachable"
