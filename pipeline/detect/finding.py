"""What a detector reports."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Finding:
    """A stretch of the text that the detector was given. Not frozen only because large tables make millions."""

    start: int
    end: int
    type: str
    rule: str
    key: str = field(repr=False)
    """The value's normal form: two findings of one type with one key are one entity, and get one label."""
