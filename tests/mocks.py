"""Stand-ins for Ollama, Claude's API and a site: real HTTP servers on loopback that record all that they receive."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: object


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


class Mock:
    """Use it in a `with` block. `script` holds the next responses, or functions that make them from a request."""

    def __init__(self):
        self.requests, self.script = [], []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def received(self):
        """Every path, header and body, as one text."""
        return json.dumps([vars(request) for request in self.requests], ensure_ascii=False)

    def silence(self, request):
        """A step for `script`: no response until the mock is closed."""
        self.closing.wait()
        return Response({}, 500)

    def respond(self, request):
        self.requests.append(request)
        step = self.script.pop(0) if self.script else self.usual
        return step(request) if callable(step) else step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.mock.respond(Request(self.path, dict(self.headers), json.loads(body or "null")))
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(content), **response.headers}
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_HEAD = do_OPTIONS = do_PROPFIND = do_POST

    def log_message(self, *args):
        pass


class Web(Mock):
    """A site with nothing on it."""

    def usual(self, request):
        return Response(b"", 404)


class Ollama(Mock):
    """`finds` maps a text to its type. They are proposed for every chunk, whether it holds them or not.

    The list of `models` is served apart from `script` and `requests`.
    """

    def __init__(self, finds=None):
        super().__init__()
        self.finds = dict(finds or {})
        self.models = [{"name": "qwen3:1.7b"}, {"name": "other:latest"}]
        self.environment = {"PII_MASK_OLLAMA_URL": self.url, "PII_MASK_AUDITOR_MODEL": "qwen3:1.7b"}

    @property
    def chunks(self):
        return [request.body["messages"][-1]["content"] for request in self.requests if request.body]

    def respond(self, request):
        if request.path == "/api/tags":
            return Response({"models": self.models})
        return super().respond(request)

    def usual(self, request):
        return self.says(json.dumps({"found": [{"text": text, "type": type} for text, type in self.finds.items()]}))

    @staticmethod
    def says(content, **more):
        return Response(
            {"message": {"role": "assistant", "content": content}, "done": True, "done_reason": "stop"} | more
        )


class Anthropic(Mock):
    """By default it repeats the last message."""

    def __init__(self):
        super().__init__()
        self.environment = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": "test-key", "no_proxy": "127.0.0.1"}

    def usual(self, request):
        return self.says(request.body["messages"][-1]["content"])

    @staticmethod
    def says(text, stop_reason="end_turn"):
        content = [{"type": "text", "text": text}] if text else []
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude", "content": content}
        return Response(message | {"stop_reason": stop_reason, "usage": {"input_tokens": 1, "output_tokens": 1}})

    @staticmethod
    def fails(status, message="no", **headers):
        body = {"type": "error", "error": {"type": "api_error", "message": message}}
        return Response(
            body, status, {"retry-after-ms": 1} | {name.replace("_", "-"): v for name, v in headers.items()}
        )


@contextmanager
def serving(mock, monkeypatch):
    """The mock, with the environment pointing at it."""
    with mock:
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        yield mock


@contextmanager
def dead_address():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
