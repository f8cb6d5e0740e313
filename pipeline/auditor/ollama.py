"""Ollama's protocol. Anything but a whole, well-formed reply is an error."""

from __future__ import annotations

import json
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pipeline.auditor.config import Auditor, AuditorError

PROMPT = files(__package__).joinpath("prompt.txt").read_text("utf-8")
TYPES = ("PERSON", "ORG", "ADDRESS", "PHONE", "EMAIL", "TG", "DOB", "DOC")
_ITEM = {
    "type": "object",
    "properties": {"text": {"type": "string"}, "type": {"enum": TYPES}},
    "required": ["text", "type"],
}
_SCHEMA = {"type": "object", "properties": {"found": {"type": "array", "items": _ITEM}}, "required": ["found"]}
_CONTEXT_TOKENS = 8192
_REPLY_TOKENS = 1024
_MAX_REPLY_BYTES = 2**20
_READY_SECONDS = 2
_OTHER_MODEL = "Set PII_MASK_AUDITOR_MODEL to a stronger model, or do without --audit."


class Proposal(NamedTuple):
    text: str
    type: str

    def __repr__(self) -> str:
        return f"Proposal({self.type})"


def check_ready(auditor: Auditor, seconds: float = _READY_SECONDS) -> None:
    """Raises `AuditorError` unless the server answers, has the model, and runs it where the user allows."""
    match _call(auditor, "/api/tags", None, seconds):
        case {"models": list(models)}:
            wanted = _full_name(auditor.model)
            listed = [each for each in models if isinstance(each, dict) and _full_name(str(each.get("name"))) == wanted]
            if not listed:
                raise _no_model(auditor)
            for model in listed:
                _refuse_remote(auditor, model)
        case _:
            raise _not_ollama()


def _full_name(model: str) -> str:
    name = model.lower().removeprefix("registry.ollama.ai/").removeprefix("library/")
    return name if ":" in name.rpartition("/")[2] else f"{name}:latest"


def _refuse_remote(auditor: Auditor, said: Any) -> None:
    """A model made from a cloud model may have any name. Ollama marks it so in its list, and in each reply."""
    if not auditor.remote and isinstance(said, dict) and (said.get("remote_host") or said.get("remote_model")):
        raise AuditorError(
            "the auditor's model runs off this machine",
            "Set PII_MASK_AUDITOR_MODEL to a local model, or add --allow-remote-auditor if you trust its host.",
        )


def propose(auditor: Auditor, chunk: str) -> list[Proposal]:
    """What the model says is still personal in the chunk. Nothing here checks that it is true."""
    request = {
        "model": auditor.model,
        "messages": [{"role": "system", "content": PROMPT}, {"role": "user", "content": chunk}],
        "format": _SCHEMA,
        "stream": False,
        "think": False,  # Or qwen3 spends the reply's tokens on thinking.
        "truncate": False,  # Or an over-long prompt is cut with no sign of it.
        "shift": False,
        "options": {"temperature": 0, "seed": 0, "num_ctx": _CONTEXT_TOKENS, "num_predict": _REPLY_TOKENS},
    }
    if not auditor.remote:  # Before every chunk: a name can be given to another model at any time.
        check_ready(auditor, auditor.seconds)
    _refuse_remote(auditor, reply := _call(auditor, "/api/chat", request, auditor.seconds))
    match reply:
        case {"prompt_eval_count": int(read)} if read > _CONTEXT_TOKENS - _REPLY_TOKENS:
            raise _too_long()  # An Ollama older than `truncate` fills the context instead of refusing.
        case {"done": True, "message": {"content": str(content)}} if reply.get("done_reason") != "length":
            return _read_proposals(content)
        case {"message": dict()}:
            raise AuditorError("the auditor's reply was cut off", _OTHER_MODEL)
    raise _not_ollama()


def _read_proposals(content: str) -> list[Proposal]:
    match _parse(content):
        case {"found": list(items)} if all(map(_is_proposal, items)):
            return [Proposal(item["text"], item["type"]) for item in items]
    raise AuditorError("the auditor's reply was malformed", _OTHER_MODEL)


def _is_proposal(item: Any) -> bool:
    return isinstance(item, dict) and isinstance(item.get("text"), str) and item.get("type") in TYPES


def _call(auditor: Auditor, route: str, request: object, seconds: float) -> Any:
    """`http.client` knows no proxy variable and follows no redirect, so the text goes to the named host alone."""
    address = urlsplit(auditor.url)
    connect = HTTPSConnection if address.scheme == "https" else HTTPConnection
    method, body = ("POST", json.dumps(request).encode()) if request else ("GET", None)
    try:
        with closing(connect(address.netloc, timeout=seconds)) as connection:
            connection.request(method, address.path + route, body, {"Content-Type": "application/json"})
            with connection.getresponse() as response:
                status, reply = response.status, response.read(_MAX_REPLY_BYTES)
    except TimeoutError:
        raise AuditorError(
            "the auditor did not answer in time", "Raise PII_MASK_AUDITOR_TIMEOUT, or lower --jobs."
        ) from None
    except (OSError, HTTPException):
        raise AuditorError(
            "the auditor cannot be reached", "Start it with `ollama serve`, and check PII_MASK_OLLAMA_URL."
        ) from None
    # An error's own words are never quoted: they can hold the prompt.
    if status == 404 and b"model" in reply:
        raise _no_model(auditor)
    if status == 400 and b"context" in reply:
        raise _too_long()
    if status != 200:
        raise AuditorError(f"the auditor answered with HTTP {status}", "See Ollama's log; check PII_MASK_OLLAMA_URL.")
    return _parse(reply)


def _parse(text: str | bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


def _no_model(auditor: Auditor) -> AuditorError:
    return AuditorError("the auditor's model is not installed", f"Run `ollama pull {auditor.model}`.")


def _too_long() -> AuditorError:
    return AuditorError(
        "a chunk is too long for the auditor's model",
        f"Set PII_MASK_AUDITOR_MODEL to a model with a context of {_CONTEXT_TOKENS} tokens or more.",
    )


def _not_ollama() -> AuditorError:
    return AuditorError("the auditor's reply was malformed", "Check that PII_MASK_OLLAMA_URL points to Ollama.")
