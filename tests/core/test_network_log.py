from hypothesis import given
from hypothesis import strategies as st

from arc_core.network_log import NetworkLog


def start(url, request_id="1", **more):
    request = {"url": url, "method": "GET", "headers": {"Authorization": "hush"}}
    times = {"wallTime": 100, "timestamp": 5}
    return {"requestId": request_id, "request": request, "documentURL": "page"} | times | more


def redirect(url):
    return start(url, redirectResponse={"status": 302, "headers": {}})


@given(st.permutations(["hop", "hop", "sent", "sent", "received", "received"]))
def test_headers_on_the_wire_find_their_hop_in_any_order_and_no_secret_is_kept(order):
    log = NetworkLog(lambda url: True)
    wire = [{"requestId": "1", "headers": {"Hop": n, "Cookie": "hush"}} for n in "12"]
    events = {
        "hop": (log.started, iter([start("first"), redirect("second")])),
        "sent": (log.sent_headers, iter(wire)),
        "received": (log.received_headers, iter(wire)),
    }

    for kind in order:
        hear, waiting = events[kind]
        hear(next(waiting))

    hops = [(r.request_headers["hop"], r.response_headers["hop"]) for r in log.requests]
    assert hops == [("1", "1"), ("2", "2")]
    assert "hush" not in repr(vars(log))


def test_a_request_is_pending_until_it_ends_or_the_session_does():
    log = NetworkLog(lambda url: True)
    for request_id in "123":
        log.started(start("url", request_id))

    log.served_from_cache({"requestId": "1"})
    log.finished({"requestId": "1", "timestamp": 5.25, "encodedDataLength": 7.0})
    log.failed({"requestId": "2", "timestamp": 6, "errorText": "", "blockedReason": "csp"})
    log.finished({"requestId": "from before the capture"})

    done, blocked, waiting = log.requests
    assert (done.duration_ms, done.from_cache, done.unsuccessful) == (250, True, False)
    assert (blocked.error_text, waiting.pending) == ("csp", True)
    log.resume()
    assert (waiting.pending, waiting.unsuccessful) == (False, False)


def test_a_redirect_does_not_name_a_site_that_may_not_be_read():
    log = NetworkLog(lambda url: url != "shut")

    log.started(start("open"))
    log.started(redirect("shut"))
    log.started(start("open", "2", documentURL="shut"))

    assert [(request.url, request.redirected_to) for request in log.requests] == [("open", None)]
    assert log.withheld == 2


def test_the_newest_are_kept_and_the_rest_counted():
    log = NetworkLog(lambda url: True)

    for number in range(1200):
        log.started(start("url", str(number)))

    assert (log.last_hop("699"), log.last_hop("700").id, log.dropped) == (None, "700", 700)


def test_an_answer_fills_in_its_request_and_events_of_unknown_ones_are_ignored():
    log = NetworkLog(lambda url: True)
    answer = {"type": "Fetch", "response": {"status": 404, "headers": {}}}
    log.started(start("page"))

    log.served_from_cache({"requestId": "other"})
    log.answered({"requestId": "other", "response": {"status": 200, "headers": {}}})
    log.failed({"requestId": "other", "errorText": "reset"})
    log.answered({"requestId": "1"} | answer)

    (request,) = log.requests
    assert (request.type, request.status, request.error_text) == ("Fetch", 404, None)
    assert not request.from_cache


def test_clearing_forgets_the_requests_and_the_count_of_those_withheld():
    log = NetworkLog(lambda url: url != "private")
    log.started(start("public"))
    log.started(start("private", "2"))
    assert (len(log.requests), log.withheld) == (1, 1)

    log.clear()

    assert (len(log.requests), log.withheld) == (0, 0)


def test_a_request_whose_sources_are_given_is_judged_by_them():
    log = NetworkLog(lambda url: url == "open")

    log.started(start("open", "1", documentURL="about:srcdoc"), ["open"])
    log.started(start("open", "2", documentURL="open"), ["open", "shut"])

    assert ([request.id for request in log.requests], log.withheld) == (["1"], 1)
