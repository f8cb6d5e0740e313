"""What each cell of a table holds: by the header above it, the label beside it, or the other values of its column."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from extractors.document import Table
from pipeline.detect.headers import IDENTIFIERS, kind_of
from pipeline.detect.identifiers import find_identifiers
from pipeline.detect.view import View

Row = Sequence[str]
Kinds = Sequence[str | None]
NameTest = Callable[[str], bool]

LABEL = "LABEL"
_SAMPLE = 40
_SMALL_TABLE = 300
_WIDEST_FORM = 8
_VALUE_SIGN = re.compile(
    r"[0-9]{3}|@|://|[«\"]\w|\b(?:ООО|ОАО|ЗАО|ПАО|АО|ИП)\b|[А-Я]\. ?[А-Я]\.(?<!И\.О\.)(?<!И\. О\.)(?<!Ф\.И\.)(?<!Ф\. И\.)"
)
_TOTAL = re.compile(r"\W*(?:итого?|всего|total|subtotal|grand total)\b", re.IGNORECASE)
_PEOPLE = frozenset(["PERSON", "ROLE", "SURNAME", "FIRST_NAME", "PATRONYMIC", "PARTY"])


def cell_kinds(table: Table, looks_like_name: NameTest) -> list[Kinds]:
    """The kind of each cell, as `kind_of` names them. Headers and labels are LABEL. Like rows share one object."""
    rows = table.rows
    if not rows:
        return []
    if _runs_across(rows, looks_like_name):
        return _form_kinds(rows, looks_like_name)
    headers = _header_rows(rows, looks_like_name)
    kinds = _form_kinds(rows[: headers[0] if headers else 0], looks_like_name)
    if not headers:
        return _body_kinds((), rows, looks_like_name)
    columns: Kinds = ()
    for index, following in zip(headers, [*headers[1:], len(rows)], strict=True):
        above = rows[index - 1] if index - 1 in headers[-50:] or index - 1 in headers[:50] else None
        columns = _column_kinds(rows[index], above, columns)
        kinds.append([LABEL if _label_kind(cell, looks_like_name) else None for cell in rows[index]])
        kinds += _body_kinds(columns, rows[index + 1 : following], looks_like_name)
    return kinds


def _label_kind(cell: str, looks_like_name: NameTest) -> str | None:
    """What a cell announces, if it is a label and not a value that happens to hold a header's word."""
    if len(cell) < 1 or cell[0].isdigit() and not cell[1:3].strip("0123456789") or _VALUE_SIGN.search(cell):
        return None
    kind = kind_of(cell)
    return None if kind and " " in cell and looks_like_name(cell) else kind


def _is_header(row: Row, looks_like_name: NameTest, is_first: bool) -> bool:
    filled = [cell for cell in row if cell]
    values = sum(cell[0].isdigit() or cell[0] == "+" or "@" in cell for cell in filled)
    if values > (len(filled) * 0.7 if is_first else 0):
        return False
    kinds = [kind for cell in filled if (kind := _label_kind(cell, looks_like_name))]
    if is_first:
        return (
            bool(kinds)
            and (len(kinds) > 1 or not any(map(looks_like_name, filled)))
            and (len(filled) > 1 or len(row) <= 2)
        )
    return len(kinds) >= 2 and len(kinds) * 2 >= len(filled) and not any(map(looks_like_name, filled))


def _header_rows(rows: Sequence[Row], looks_like_name: NameTest) -> list[int]:
    headers: list[int] = []
    has_digit = re.compile("[0-9@]").search
    for index, row in enumerate(rows):
        is_first = not headers and index < 2
        # Far down a long table, only a repeated header or a row of bare words is worth a look.
        if headers and row == rows[headers[0]]:
            headers.append(index)
        elif (is_first or not has_digit("".join(row))) and _is_header(row, looks_like_name, is_first):
            kinds = {kind_of(cell) for cell in row}
            if (
                not headers
                or index - 1 == headers[-1] == headers[0]
                and len(kinds & IDENTIFIERS)
                or _is_new_header(row, kinds)
            ):
                headers.append(index)
    return headers


def _is_new_header(row: Row, kinds: set[str | None]) -> bool:
    """A row of job titles and departments («Водитель | Отдел доставки») is data, though each word could head a column."""
    return bool(kinds & (IDENTIFIERS | {"SURNAME", "ITEM"})) or any(
        "фио" in cell.lower().replace(".", "") for cell in row
    )


def _column_kinds(header: Row, above: Row | None, previous: Kinds) -> Kinds:
    kinds = []
    parent = ""
    for column, cell in enumerate(header):
        if above is not None:
            parent = above[column] or parent
        kind = kind_of(cell, [parent] if parent else ()) if cell else None
        kinds.append(kind or (previous[column] if above is not None and not cell else None))
    for column, cell in enumerate(header):
        # A bare «Серия» followed by «Номер» is a passport's.
        if (
            cell.strip().lower() == "серия"
            and header[column + 1 : column + 2]
            and header[column + 1].strip().lower() in ("номер", "№")
        ):
            kinds[column] = kinds[column + 1] = kinds[column] or "PASSPORT"
    return kinds


def _body_kinds(announced: Kinds, rows: Sequence[Row], looks_like_name: NameTest) -> list[Kinds]:
    if not rows:
        return []
    step = max(1, len(rows) // _SAMPLE) | 1
    columns = []
    for column in range(len(rows[0])):
        sample = [row[column] for row in rows[::step] if row[column]]
        if len(sample) < 5 < step:
            filled = [row[column] for row in rows if row[column]]
            sample = filled[:: max(1, len(filled) // _SAMPLE)]
        columns.append(_settle(announced[column] if announced else None, sample, looks_like_name))
    totals = [kind if kind == "PLAIN" else None for kind in columns]
    kinds: list[Kinds] = [totals if _TOTAL.match(row[0] or row[min(1, len(row) - 1)]) else columns for row in rows]
    if len(rows) <= _SMALL_TABLE:
        return [_with_pairs(row, row_kinds, looks_like_name) for row, row_kinds in zip(rows, kinds, strict=True)]
    return kinds


def _settle(announced: str | None, sample: list[str], looks_like_name: NameTest) -> str | None:
    """A column's kind, from its header and a sample of its values."""
    if not sample or announced in IDENTIFIERS or announced == "ITEM":
        return announced
    if announced in _PEOPLE or announced == "ORG":
        has_letters = sum(any(map(str.isalpha, cell)) for cell in sample)
        return announced if has_letters * 4 >= len(sample) else None
    if announced == "PLAIN":
        return announced
    found = Counter(map(_value_kind, sample))
    kind, count = max(((kind, count) for kind, count in found.items() if kind), key=lambda k: k[1], default=(None, 0))
    if count >= 2 and count >= 0.6 * len(sample):
        return kind
    names = sum(len(cell) < 80 and looks_like_name(cell) for cell in sample)
    return "PERSON" if names >= 2 and names >= 0.6 * len(sample) else None


def _value_kind(cell: str) -> str | None:
    """The type of a cell that is one identifier and nothing else."""
    if len(cell) > 60 or len(cell) < 6:
        return None
    text = View(cell).text.strip()
    for found in find_identifiers(text):
        if found.end - found.start == len(text) and found.rule != "bare-number":
            return found.type
    return None


def _runs_across(rows: Sequence[Row], looks_like_name: NameTest) -> bool:
    """Whether labels stand down a column, as in a form or a transposed table, and not along the top."""
    top = [cell for cell in rows[0] if cell]
    along = sum(_label_kind(cell, looks_like_name) is not None for cell in top)
    if (
        len(top) > 1
        and along == len(top)
        and len(rows) > 1
        and (len(top) > 2 or not _label_kind(rows[1][0], looks_like_name))
    ):
        return False
    for column in range(min(2, len(rows[0]) - 1)):
        cells = [row[column] for row in rows[:_SMALL_TABLE] if row[column]]
        kinds = [kind for cell in cells if (kind := _label_kind(cell, looks_like_name))]
        telling = set(kinds) - {"PLAIN", "ITEM"}
        is_varied = (
            len(telling) >= 2 or bool(telling & IDENTIFIERS) or (bool(telling) and along < 2 and len(cells) <= 6)
        )
        has_header = along >= 2 and along * 2 > len(top) and not telling & IDENTIFIERS
        if is_varied and len(kinds) >= 0.3 * len(cells) and not has_header:
            return len(rows[0]) <= 3 or not _has_lower_header(rows, looks_like_name)
    return False


def _has_lower_header(rows: Sequence[Row], looks_like_name: NameTest) -> bool:
    return any(
        sum(map(bool, row)) >= 3 and _is_header(row, looks_like_name, is_first=False) for row in rows[:_SMALL_TABLE]
    )


def _form_kinds(rows: Sequence[Row], looks_like_name: NameTest) -> list[Kinds]:
    """A label speaks for the cells to its right, up to the next label, or else for the cell below it."""
    kinds: list[Kinds] = []
    waiting: dict[int, str] = {}
    for row in rows:
        row_kinds: list[str | None] = [None] * len(row)
        current: tuple[int, str] | None = None
        above, waiting = waiting, {}
        for column, cell in enumerate(row):
            if not cell:
                continue
            label = _label_kind(cell, looks_like_name)
            # «Должность | Водитель»: a value can be a header's word too.
            is_value = current is not None and current[0] in waiting and label in (*_PEOPLE, "PLAIN", "ITEM", "ORG")
            if label and not (is_value and current and current[1] in ("PLAIN", "ITEM")):
                row_kinds[column] = LABEL
                waiting[column] = label
                current = column, label
            elif current:
                is_next_label = current[0] not in waiting and cell.endswith(":")
                row_kinds[column] = None if is_next_label or label else current[1]
                waiting.pop(current[0], None)
                current = None if is_next_label else current
            elif sum(map(bool, row)) <= len(above) or len(above) > 1:
                row_kinds[column] = above.get(column)
        kinds.append(row_kinds)
    return kinds


def _with_pairs(row: Row, kinds: Kinds, looks_like_name: NameTest) -> Kinds:
    """Requisites and signatures below a table have labels of their own, whatever the columns above were."""
    filled = [column for column, cell in enumerate(row) if cell]
    if len(filled) < 2 or len(filled) > _WIDEST_FORM:
        return kinds
    paired = None
    for column, following in zip(filled, filled[1:], strict=False):
        label = _label_kind(row[column], looks_like_name) if len(row[column]) < 40 else None
        is_pair = (
            label in IDENTIFIERS
            and kinds[column] != "ITEM"
            and kinds[following] != "PLAIN"
            and any(map(str.isdigit, row[following]))
        )
        if is_pair and kinds[following] not in IDENTIFIERS or (label and row[column].endswith(":")):
            paired = paired or list(kinds)
            paired[column], paired[following] = LABEL, label
    return paired or kinds
