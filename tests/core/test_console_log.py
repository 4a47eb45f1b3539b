from arc_core.console_log import ConsoleLog


def text(value):
    return {"type": "string", "value": value}


def call(*arguments, at=1000, **more):
    return {"type": "log", "args": arguments, "timestamp": at, "executionContextId": 1} | more


def test_values_and_format_specifiers_read_as_in_the_console():
    log = ConsoleLog(lambda origin: True)
    properties = [{"name": "a", "type": "string", "value": "x"}, {"name": "f", "type": "function"}]
    values = (
        {"type": "object", "preview": {"properties": properties, "overflow": True}},
        {"type": "object", "subtype": "null"},
        {"type": "undefined"},
        {"type": "boolean", "value": False},
        {"type": "number", "description": "NaN"},
    )

    log.called(call(*values))
    log.called(call(text("%c%s is 100%% %d"), text("color: red"), text("It")))
    log.called(call(text("a" * 3000), type="assert"))
    log.called(call(type="endGroup"))

    listed, formatted, long = log.messages
    assert listed.text == '{a: "x", f: …, …} null undefined false NaN'
    assert formatted.text == "It is 100% %d"
    assert (long.level, long.text) == ("error", "a" * 2000 + "…")


def test_the_newest_are_kept_and_the_rest_counted():
    log = ConsoleLog(lambda origin: True)

    for number in range(503):
        log.called(call(text(str(number))))

    assert (log.messages[0].text, len(log.messages), log.dropped) == ("3", 500, 3)


def test_what_a_new_session_tells_again_is_not_repeated_even_after_clearing():
    log = ConsoleLog(lambda origin: True)
    log.called(call(text("old")))
    log.clear()

    log.resume()
    log.called(call(text("old")))
    log.logged({"entry": {"level": "verbose", "source": "x", "text": "new", "timestamp": 1001}})

    assert [(message.level, message.text) for message in log.messages] == [("debug", "new")]


def test_a_document_that_may_not_be_read_is_not_heard():
    log = ConsoleLog(lambda origin: origin == "https://open.test")
    for number, site in enumerate(("open", "shut"), 1):
        frame = {"isDefault": True, "frameId": site}
        context = {"id": number, "origin": f"https://{site}.test", "auxData": frame}
        log.context_created({"context": context}, top_frame="open")

    log.called(call(text("heard")))
    log.threw({"timestamp": 1000, "exceptionDetails": {"text": "hush", "executionContextId": 2}})

    assert ([message.text for message in log.messages], log.withheld) == (["heard"], 1)


def test_a_message_is_judged_by_the_origin_of_its_context_while_that_lasts():
    log = ConsoleLog(lambda origin: origin != "https://private.test")
    private = {"id": 1, "origin": "https://private.test"}
    top = {"id": 2, "origin": "https://top.test", "auxData": {"isDefault": True, "frameId": "top"}}
    log.context_created({"context": top}, "top")

    log.context_created({"context": private}, "top")
    log.called(call(text("an isolated world")))
    log.context_created({"context": private | {"auxData": {"isDefault": True}}}, "top")
    log.called(call(text("the frame"), at=2000))
    log.context_destroyed({"executionContextId": 1})
    log.called(call(text("after the frame"), at=3000))

    assert [message.text for message in log.messages] == ["an isolated world", "after the frame"]
    assert log.withheld == 1


def test_a_message_whose_sources_are_given_is_judged_by_all_of_them_and_by_nothing_else():
    log = ConsoleLog(lambda address: address == "open")

    log.called(call(text("heard")), ["open"])
    log.called(call(text("hush")), ["open", "shut"])

    assert ([message.text for message in log.messages], log.withheld) == (["heard"], 1)
