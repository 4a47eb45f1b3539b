"""How much a page or a worker holds, by a heap snapshot."""

import json
from typing import NamedTuple


class Heap(NamedTuple):
    data: int
    """Bytes of the scripts' objects and of the DOM."""
    code: int
    """Bytes of what V8 has compiled, which it does to each function as that grows hot."""


async def heap_of(session):
    chunks = []
    session.on("HeapProfiler.addHeapSnapshotChunk", lambda event: chunks.append(event["chunk"]))
    await session.send("HeapProfiler.collectGarbage", timeout=60)
    await session.send("HeapProfiler.takeHeapSnapshot", timeout=120)
    snapshot = json.loads("".join(chunks))
    meta, nodes = snapshot["snapshot"]["meta"], snapshot["nodes"]
    fields, compiled = meta["node_fields"], meta["node_types"][0].index("code")
    kinds, sizes = (nodes[fields.index(name) :: len(fields)] for name in ("type", "self_size"))
    code = sum(size for kind, size in zip(kinds, sizes, strict=True) if kind == compiled)
    return Heap(sum(sizes) - code, code)
