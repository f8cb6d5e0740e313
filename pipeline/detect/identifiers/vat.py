"""VAT identification numbers, by each state's layout (the European Commission's VIES), with Britain and Switzerland."""

import re
from collections.abc import Iterator

from pipeline.detect import number_context
from pipeline.detect.finding import Finding

_LAYOUT = re.compile(
    r"atu\d{8}|be[01]\d{9}|bg\d{9,10}|cy\d{8}[a-z]|cz\d{8,10}|(?:de|ee|el|pt)\d{9}|(?:dk|fi|hu|lu|mt|si)\d{8}"
    r"|es(?:[a-z]\d{7}\w|\d{8}[a-z])|fr\w\w\d{9}|(?:hr|it|lv)\d{11}|ie\d\w\d{5}[a-z]{1,2}|(?:lt|gb|xi)(?:\d{9}|\d{12})"
    r"|nl\d{9}b\d\d|(?:pl|sk)\d{10}|ro\d{6,10}|se\d{10}01|che\d{9}"
)
_CANDIDATE = re.compile(r"[A-Z](?<![\w-].)[A-Z][ -]?[A-Z]{0,2}[0-9](?:[ .-]?[0-9]|[A-Z]){5,13}(?!\w)")


def is_valid(code: str) -> bool:
    return _LAYOUT.fullmatch(code) is not None


def find(text: str, low: str) -> Iterator[Finding]:
    for match in _CANDIDATE.finditer(text):
        code = re.sub("[ .-]", "", match[0].lower())
        cues = number_context.cues_before(low, match.start())
        is_cued = bool(cues) and cues[0].meaning == "VAT" and cues[0].gap <= 2
        if is_cued or (is_valid(code) and "-" not in match[0][:3] and not number_context.says_plain(cues)):
            yield Finding(*match.span(), "VAT", "vat", code)
