"""A page that takes files in each way that pages do, and lists what it was given."""

from tests.support.agent import eventually

TAKES_FILES = """<input id=input type=file multiple onchange="take('input', this.files)">
<input id=hidden type=file hidden onchange="take('button', this.files)">
<button id=button onclick="setTimeout(() => document.querySelector('#hidden').click())">Add</button>
<div id=detached onclick="choose('detached')">Attach</div>
<div id=passing onclick="choose('passing', true)">Attach too</div>
<section id=zone><p ondragover="event.preventDefault()"
  ondrop="event.preventDefault(); take('zone', event.dataTransfer.files)">Drop here</section>
<form onsubmit="take('form', [new File([], 'sent')]); return false"><button id=send>Send</form>
<pre id=got></pre><script>
  async function take(way, files) {
    for (const file of [...files]) {
      const end = await file.slice(-8).text();
      got.append(`${way} ${file.name} ${file.type} ${file.size} ${end}\\n`);
    }
  }
  function choose(way, inPage) {
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.onchange = () => take(way, input.files);
    if (inPage) document.body.append(input);
    input.click();
    input.remove();
  }
  // As many a page does, so that a stray file is not opened.
  for (const type of ["dragover", "drop"]) addEventListener(type, (e) => e.preventDefault());
</script>"""


async def taken(tab, count):
    async def lines():
        found = (await tab.evaluate("A.one('#got').textContent")).splitlines()
        return len(found) >= count and found

    return await eventually(lines)
