"""Why a file is held when the trouble is not in its content."""

from pipeline.outcome import Hold

_AGAIN = "It is tried again on the next run."
LINK = Hold("link", "links and special files are not followed", "Put the file itself in RED.")
CHANGING = Hold("changing", "the file changed while it was being read", _AGAIN)
TIMEOUT = Hold("timeout", "the file took longer than the time limit", f"{_AGAIN} Split it, or raise --timeout.")
MEMORY = Hold("memory", "the file needed more than the memory limit", f"{_AGAIN} Split it, or raise --max-memory.")
CRASH = Hold("crash", "the process that read the file died", f"{_AGAIN} If it repeats, save the file anew.")

PASSING = frozenset({"changing", "timeout", "memory", "crash", "io_error", "internal_error", "auditor"})
"""These say nothing lasting about the file, so they are never remembered as its result."""
DOUBTS = frozenset({"doubt", "too_many_doubts"})
"""These the owner may overrule."""


def io_error(error: OSError) -> Hold:
    return Hold("io_error", f"it could not be read ({error.strerror})", f"Check its permissions. {_AGAIN}")


def internal_error(kind: str) -> Hold:
    return Hold(
        "internal_error",
        f"internal error ({kind})",
        f"This is a fault in pii-mask: please report it with an invented example. {_AGAIN}",
    )
