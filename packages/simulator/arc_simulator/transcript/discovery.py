"""The HTTP request by which the DevTools socket is found, as a vcrpy cassette."""

import http.client
import json
from typing import Any
from urllib.parse import urlsplit

import vcr
from vcr.errors import CannotOverwriteExistingCassetteException
from vcr.persisters.filesystem import CassetteNotFoundError
from vcr.serialize import deserialize, serialize

from arc_simulator.transcript.file import Json

PAGE = "/json/version"
SOCKET = "/devtools/browser/BROWSER"

_HOST = "127.0.0.1"
_NAMED_PORT = 9222
_SOCKET_KEY = "webSocketDebuggerUrl"
_KEPT = ("Browser", "Protocol-Version")


class _InTranscript:
    """A vcrpy persister for a cassette that has no file of its own."""

    def __init__(self, cassette: Json | None = None) -> None:
        self.cassette = cassette

    def load_cassette(self, path: str, serializer: Any) -> Any:
        if self.cassette is None:
            raise CassetteNotFoundError
        return deserialize(json.dumps(self.cassette), serializer)

    def save_cassette(self, path: str, cassette: Json, serializer: Any) -> None:
        self.cassette = json.loads(serialize(cassette, serializer))


def record(port: int) -> tuple[Json, str]:
    """The cassette and the socket's real address. Raises `OSError` if no browser answers."""
    kept = _InTranscript()
    filters = {"before_record_request": _anonymous, "before_record_response": _listed_fields}
    try:
        address = json.loads(_get(kept, port, PAGE, record_mode="all", **filters))[_SOCKET_KEY]
    except (http.client.HTTPException, ValueError, LookupError, TypeError):
        raise ConnectionError("what answers there is not a browser") from None
    assert kept.cassette
    return kept.cassette, f"ws://{_HOST}:{port}{urlsplit(address).path}"


def play(cassette: Json, path: str, port: int) -> bytes | None:
    """None for a page that was not recorded. It opens no socket."""
    try:
        body = _get(_InTranscript(cassette), _NAMED_PORT, path, record_mode="none")
    except CannotOverwriteExistingCassetteException:
        return None
    return body.replace(f":{_NAMED_PORT}/".encode(), f":{port}/".encode())


def _get(persister: _InTranscript, port: int, path: str, **options: Any) -> bytes:
    recorder: Any = vcr.VCR(serializer="json", **options)
    recorder.register_persister(persister)
    with recorder.use_cassette("discovery"):
        connection = http.client.HTTPConnection(_HOST, port, timeout=20)
        try:
            connection.request("GET", path)
            return connection.getresponse().read()
        finally:
            connection.close()


def _anonymous(request: Any) -> Any:
    return type(request)(request.method, f"http://{_HOST}:{_NAMED_PORT}{request.path}", None, {})


def _listed_fields(response: Json) -> Json:
    said = json.loads(response["body"]["string"])
    body = {name: said[name] for name in _KEPT}
    body[_SOCKET_KEY] = f"ws://{_HOST}:{_NAMED_PORT}{SOCKET}"
    return {"status": response["status"], "headers": {}, "body": {"string": json.dumps(body)}}
