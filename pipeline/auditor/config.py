"""Which model audits, where it runs, and whether text may go there."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from pipeline.outcome import Hold
from presets.policy import PolicyError

DEFAULT_URL = "http://127.0.0.1:11434"
DEFAULT_MODEL = "qwen3:1.7b"
DEFAULT_SECONDS = 600
_DAY = 86_400


class AuditorError(Exception):
    """The text could not be audited, so it may not be used. The message holds no value."""

    def __init__(self, summary: str, advice: str) -> None:
        super().__init__(summary, advice)
        self.hold = Hold("auditor", summary, advice)

    def __str__(self) -> str:
        return f"{self.hold.summary}. {self.hold.advice}"


@dataclass(frozen=True, slots=True)
class Auditor:
    url: str
    model: str
    only_doubts: bool = False
    remote: bool = False
    """The user's word that the text may leave this machine."""
    seconds: float = DEFAULT_SECONDS
    """For one reply."""
    cache: str | None = None
    """A database in RED that keeps verdicts between runs."""


def configure(*, only_doubts: bool = False, remote: bool = False) -> Auditor:
    """The auditor that the environment names. Raises `PolicyError`; connects to nothing."""
    url = os.environ.get("PII_MASK_OLLAMA_URL", "").strip() or DEFAULT_URL
    url = (url if "://" in url else f"http://{url}").rstrip("/")
    model = os.environ.get("PII_MASK_AUDITOR_MODEL", "").strip() or DEFAULT_MODEL
    # A local Ollama passes a cloud model's prompts on to its vendor.
    on_this_machine = _is_loopback(_host_of(url)) and not model.lower().endswith(("-cloud", ":cloud"))
    if not on_this_machine and not remote:
        raise PolicyError(
            "the auditor would run off this machine, and it reads what masking missed; "
            "name a local Ollama and model, or add --allow-remote-auditor if you trust that host"
        )
    return Auditor(url, model, only_doubts, remote, _seconds())


def _host_of(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        plain = url.isascii() and url.isprintable() and not any(sign in url for sign in " @?#\\")
        if plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    raise PolicyError(f"PII_MASK_OLLAMA_URL takes an address such as {DEFAULT_URL}")


def _is_loopback(host: str) -> bool:
    """No name is looked up: what it points to can change before we connect."""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _seconds() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("PII_MASK_AUDITOR_TIMEOUT") or DEFAULT_SECONDS)) <= _DAY:
            return seconds
    raise PolicyError(f"PII_MASK_AUDITOR_TIMEOUT takes a number of seconds, up to {_DAY}")
