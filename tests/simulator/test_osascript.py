import asyncio

READS = """
const input = $.NSFileHandle.fileHandleWithStandardInput, seen = [];
for (let data; (data = input.availableData).length !== "0"; ) {
  seen.push(`${$.NSString.alloc.initWithDataEncoding(data, $.NSUTF8StringEncoding).js}`);
}
seen.join("|")
"""


async def test_run_gets_the_arguments_and_its_value_is_printed(shell):
    source = "'use strict'; function run(argv) { return argv.join('+') }"
    assert (await shell.osascript(source, "--", "-é", "$x")).stdout == "-é+$x\n"
    assert (await shell.osascript(source, "-x")).status == 2


async def test_an_error_is_printed_with_its_number(sim, shell):
    failed = await shell.osascript("Application('Arc').windows[7].id()")
    assert (failed.status, failed.stdout) == (1, "")
    assert failed.stderr == "execution error: Error: Error: Invalid index. (-1719)\n"

    sim.quirks.add("single-error-prefix")
    failed = await shell.osascript("throw new Error('mine')")
    assert failed.stderr == "execution error: Error: mine (-2700)\n"


async def test_a_read_can_end_inside_a_line_or_a_character_and_eof_is_a_string(shell):
    assert (await shell.osascript(READS, stdin=b"abcd")).stdout == "ab|cd\n"
    assert (await shell.osascript(READS, stdin="é".encode())).stdout == "undefined|undefined\n"


async def test_there_are_no_timers_and_promise_jobs_never_run(shell):
    source = "let a = 0; Promise.resolve().then(() => a++); delay(0.01); [a, typeof setTimeout]"
    assert (await shell.osascript(source)).stdout == "0, undefined\n"


async def test_making_a_window_object_crashes_osascript(shell):
    assert (await shell.osascript("Application('Arc').Window().make()")).status == 139


async def test_a_worker_that_never_gets_ready_speaks_only_once_stdin_closes(sim, shell):
    sim.quirks.add("worker-never-ready")
    ready = (
        "$.NSFileHandle.fileHandleWithStandardOutput.writeData($('ready ').dataUsingEncoding(4));"
    )
    worker = await shell.start("osascript", "-l", "JavaScript", "-e", ready + READS)
    first = asyncio.create_task(worker.stdout.readline())
    worker.stdin.write(b"ab")
    assert not (await asyncio.wait([first], timeout=0.3))[0]

    worker.stdin.close()

    assert await first == b"ready a|b\n"


async def test_applescript_is_refused(sim, shell):
    assert (await shell.run("osascript", "-e", "return 1")).status == 1
    assert "without -l JavaScript" in sim.refusals.pop()
