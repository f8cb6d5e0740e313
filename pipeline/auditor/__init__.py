"""A second reader: a local language model names what masking left, and code replaces it. See docs/auditor.md."""

from pipeline.auditor.config import Auditor, AuditorError, configure

__all__ = ["Auditor", "AuditorError", "configure", "is_ready"]


def is_ready(*, remote: bool = False) -> bool:
    """Whether the Ollama that the environment names answers, and has the model. Sends no text."""
    from pipeline.auditor.ollama import check_ready
    from presets.policy import PolicyError

    try:
        check_ready(configure(remote=remote))
    except (AuditorError, PolicyError):
        return False
    return True
