"""Put a marker in place of a fragment that the gate doubts."""

from collections.abc import Sequence

from extractors.document import Paragraph, Table
from pipeline.labels import WITHHELD
from pipeline.mask.render import Fragment

_LONG_PARAGRAPH_LINES = 4


def withhold(texts: list[str], fragment: Fragment, spans: Sequence[tuple[int, int]]) -> None:
    """`spans` are the doubts, as offsets from the start of the fragment as it was rendered."""
    block, first, last = fragment.block, fragment.first, fragment.last
    text = texts[last - 1]
    if isinstance(block, Paragraph) and block.style == "verbatim" and text.count("\n") >= _LONG_PARAGRAPH_LINES:
        texts[last - 1] = _withhold_lines(text, spans)
        return
    filled = next((index for index in range(first, last) if texts[index]), first)
    texts[first:last] = [""] * (last - first)
    texts[filled if isinstance(block, Table) or not text else last - 1] = WITHHELD


def _withhold_lines(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """A log or a chat has no blank lines, so its paragraph is the whole file: take only the lines in doubt."""
    doubts = sorted(spans, reverse=True)
    lines = text.split("\n")
    held: set[int] = set()
    start = 0
    for number, line in enumerate(lines):
        end = start + len(line)
        while doubts and doubts[-1][0] <= end:
            doubt_start, doubt_end = doubts.pop()
            held.update(range(number, number + text.count("\n", max(doubt_start, start), doubt_end) + 1))
            # A value at the edge of a line may go on over the break.
            if not text[doubt_end:end].strip():
                held.add(number + 1)
            if not text[start:doubt_start].strip():
                held.add(number - 1)
        start = end + 1
    return "\n".join(WITHHELD if number in held else line for number, line in enumerate(lines))
