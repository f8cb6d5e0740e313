"""The models that a masked conversation can go to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypedDict

from pipeline.labels import LABEL
from presets.policy import PolicyError

DEFAULT_CLAUDE = "claude-sonnet-5-6"
_MAX_TOKENS = 8192
_SECONDS = 300
_KEY_ADVICE = "set ANTHROPIC_API_KEY to a valid key"
_ADVICE = {
    400: "check the model's name and your balance, or shorten the conversation",
    401: _KEY_ADVICE,
    403: "check that your key may use this model",
    404: "check the model's name",
    413: "shorten the conversation",
    429: "the rate limit is reached, so wait and try again",
}


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Answer:
    text: str = field(repr=False)
    complete: bool = True
    """False if the model stopped before its end, at the limit on length for one."""


class ModelError(Exception):
    """The model gave no answer. The message quotes neither the prompt nor the provider."""

    def __init__(self, message: str, status: int | None = None, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """The provider's HTTP status, if it gave one."""
        self.retry_after = retry_after
        """In seconds."""


class Model(Protocol):
    name: str

    def answer(self, system: str, messages: Sequence[Message]) -> Answer:
        """All that it is given has passed the gate. Raises `ModelError`."""


class Demo:
    """No language model: it quotes what it was given, so that the round trip can be seen offline."""

    name = "offline-demo"

    def answer(self, system: str, messages: Sequence[Message]) -> Answer:
        question = messages[-1]["content"].strip()
        labels = ", ".join(dict.fromkeys(label[0] for label in LABEL.finditer(question)))
        return Answer(
            "Это офлайн-демо, а не языковая модель; ничего не отправлено. "
            "(Offline demo, not a language model; nothing was sent.)\n\n"
            f"Получено: {question}" + (f"\n\nУпомянуты: {labels}" if labels else "")
        )


class Claude:
    """The SDK reads the key and the address from the environment, and tries again after a passing failure."""

    def __init__(self, name: str = DEFAULT_CLAUDE) -> None:
        try:
            import anthropic
        except ImportError:
            raise PolicyError(
                "Claude needs the server extra; in the project's folder, run: pip install -e '.[server]'"
            ) from None
        self.name = name
        try:
            self._client = anthropic.Anthropic(timeout=_SECONDS)
        except anthropic.AnthropicError:
            raise PolicyError(f"Claude's credentials cannot be read; {_KEY_ADVICE}") from None
        if not (self._client.api_key or self._client.auth_token or self._client.credentials):
            raise PolicyError(f"Claude needs a key; {_KEY_ADVICE}")

    def answer(self, system: str, messages: Sequence[Message]) -> Answer:
        import anthropic

        turns: list[Any] = list(messages)
        try:
            reply = self._client.messages.create(model=self.name, max_tokens=_MAX_TOKENS, system=system, messages=turns)
            text = "".join(block.text for block in reply.content if block.type == "text")
        except anthropic.APIStatusError as error:
            status, wait = error.status_code, error.response.headers.get("retry-after", "")
            message = f"Claude answered with HTTP {status}; {_ADVICE.get(status, 'try again later')}"
            raise ModelError(message, status, int(wait) if wait.isdecimal() else None) from None
        except anthropic.APIConnectionError:
            raise ModelError("Claude cannot be reached; check the network and ANTHROPIC_BASE_URL") from None
        except (anthropic.AnthropicError, AttributeError, TypeError, ValueError):
            # The SDK hands over whatever came with HTTP 200, a proxy's login page too.
            raise ModelError("the reply is not Claude's; check the key and ANTHROPIC_BASE_URL") from None
        if not text.strip():
            raise ModelError("Claude gave no text; put the question another way")
        # JSON can carry half of a surrogate pair, which no file or response can.
        return Answer(text.encode(errors="replace").decode(), reply.stop_reason in ("end_turn", "stop_sequence"))


def choose_model(name: str) -> Model:
    """`demo`, `claude`, or the full name of a Claude model. Raises `PolicyError`."""
    if name in ("demo", Demo.name):
        return Demo()
    if name == "claude" or name.startswith("claude-"):
        return Claude(DEFAULT_CLAUDE if name == "claude" else name)
    raise PolicyError(f"unknown model; choose demo, claude, or a full name such as {DEFAULT_CLAUDE}")
