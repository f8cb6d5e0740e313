"""Bank accounts: 20 digits, of which the sixth to eighth name the currency (Bank of Russia regulation 809-П)."""

import re

from pipeline.detect.identifiers.digits import spaced

SHAPE = spaced(20)
_LAYOUT = re.compile("[034][0-9]{4}(?:810|643|840|978|156|826|756|398|933|392|784|949)[0-9]{12}")
# Clients' and correspondent accounts, in any currency.
_BALANCE_ACCOUNT = re.compile("(?:40[5-8]|42[0-6]|45[457]|30[1-6]|474)[0-9]{17}")


def is_likely(digits: str) -> bool:
    return _BALANCE_ACCOUNT.fullmatch(digits) is not None


def is_valid(digits: str) -> bool:
    """The check digit needs the bank's BIK, so the layout stands in for it."""
    return _LAYOUT.fullmatch(digits) is not None
