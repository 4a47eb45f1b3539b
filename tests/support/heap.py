"""What a page or a worker holds, by a heap snapshot."""

import json
from collections import Counter

CODE = "code"
"""What V8 has compiled, which it does to each function as that grows hot."""

_NAMED = ("native", "object")


async def heap_of(session):
    """Bytes, by the class of an object, or else by V8's word for its type."""
    chunks = []
    session.on("HeapProfiler.addHeapSnapshotChunk", lambda event: chunks.append(event["chunk"]))
    await session.send("HeapProfiler.collectGarbage", timeout=60)
    await session.send("HeapProfiler.takeHeapSnapshot", timeout=120)
    snapshot = json.loads("".join(chunks))
    meta, nodes, strings = snapshot["snapshot"]["meta"], snapshot["nodes"], snapshot["strings"]
    fields, types = meta["node_fields"], meta["node_types"][0]
    columns = (nodes[fields.index(name) :: len(fields)] for name in ("type", "name", "self_size"))
    heap = Counter()
    for kind, name, size in zip(*columns, strict=True):
        heap[strings[name][:60] if types[kind] in _NAMED else types[kind]] += size
    return heap


def data_in(heap):
    return heap.total() - heap[CODE]
