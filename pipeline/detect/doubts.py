"""A doubt is masked as that word or number alone. Its label restores it as it was written, and it never spreads."""

from pipeline.detect.finding import Entity
from pipeline.detect.people.keys import make_key

DOUBT = "doubt"
"""The rule of such a finding."""


def doubtful(type: str, written: str) -> Entity:
    """Its key is like no other, so it joins no known person or firm."""
    key = "?" + written.replace("|", " ")
    return Entity(type, make_key(key, "", "") if type == "PERSON" else key, written)


def is_doubtful(entity: Entity) -> bool:
    return entity.key.startswith("?")
