"""What a field holds. CRM exports name a field in one value and fill it in the next: {"name": ..., "value": ...}."""

from extractors.document import Field
from pipeline.detect.headers import kind_of
from pipeline.detect.people.cells import looks_like_name
from pipeline.detect.tables import label_kind
from presets.words import words


class FieldKinds:
    """Asked about a document's fields in their order."""

    def __init__(self) -> None:
        self._announced: str | None = None
        self._inside: tuple[str, ...] = ()

    def of(self, field: Field) -> str | None:
        name = field.name.lower()
        if self._announced and field.parents[: len(self._inside)] != self._inside:
            self._announced = None
        if name in words("headers", "pair_values") and self._announced:
            return self._announced
        if name in words("headers", "pair_names"):
            self._announced, self._inside = label_kind(field.value, looks_like_name), field.parents
        return kind_of(field.name, field.parents)
