"""Libraries put pieces of a file into their warnings and log records. Those of the reading thread alone are dropped.

`logging.disable` and `warnings.catch_warnings` would silence every thread of the program that uses us.
"""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_reading = ContextVar("reading", default=False)


@contextmanager
def silenced() -> Iterator[None]:
    """The two hooks stay in place, and do nothing outside this block."""
    if not isinstance(factory := logging.getLogRecordFactory(), _Records):
        logging.setLogRecordFactory(_Records(factory))
    if not warnings.filters or warnings.filters[0][2] is not _WhileReading:
        warnings.simplefilter("ignore", _WhileReading)
    before = _reading.set(True)
    try:
        yield
    finally:
        _reading.reset(before)


class _Records:
    def __init__(self, make: Callable[..., logging.LogRecord]) -> None:
        self._make = make

    def __call__(self, *arguments: Any, **keywords: Any) -> logging.LogRecord:
        if _reading.get():
            return logging.LogRecord("", logging.NOTSET - 1, "", 0, "", (), None)  # Below every handler's level.
        return self._make(*arguments, **keywords)


class _AnyWhileReading(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return _reading.get()


class _WhileReading(Warning, metaclass=_AnyWhileReading):
    """As a filter's category, it matches every warning of a thread that is reading, and no other."""
