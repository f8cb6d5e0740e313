"""Exit codes, and the error for a wrong command line."""

OK = 0
BROKE = 1
USAGE = 2
WITHHELD = 3
"""The command finished, and something was withheld or quarantined."""
INTERRUPTED = 130


class UsageError(Exception):
    """The command line cannot be followed. The message says what to do instead."""
