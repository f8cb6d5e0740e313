"""Each cell is written `text=KIND`, or bare where it has no kind."""

import re

import pytest

from extractors.document import Table
from pipeline.detect.tables import cell_kinds

TABLES = {
    "header": """
        Фамилия=LABEL | Паспорт=LABEL | Сумма=LABEL
        Сом=SURNAME | 7014 512367=PASSPORT | 1200=PLAIN
        Итого | | 1200=PLAIN""",
    "no header": """
        Ломтева Вера=PERSON | 14.03.1987=DOB | 89024176328=PHONE | Водитель
        Ухтин Глеб=PERSON | 02.11.1971=DOB | 89035187439=PHONE | Кассир
        Сом Ия=PERSON | 30.06.1994=DOB | 41763=PHONE | Курьер""",
    "no header, passports of several countries": """
        Ломтева Вера=PERSON | 7014 512367=PASSPORT
        Ухтин Глеб=PERSON | 7015 618204=PASSPORT
        Сом Самир=PERSON | C0381745=PASSPORT
        Сом Ерлан=PERSON | N11830465=PASSPORT""",
    "title and requisites above the header": """
        Список группы | |
        ИНН=LABEL | 7104512367=INN |
        ФИО=LABEL | Тел.=LABEL | Оценка=LABEL
        Сом Ия=PERSON | 2-34-56=PHONE | 5=PLAIN""",
    "two header rows": """
        ФИО=LABEL | Паспорт=LABEL |
        | серия | номер
        Сом Ия=PERSON | 7014=PASSPORT | 512367=PASSPORT""",
    "a second table below": """
        Товар=LABEL | Артикул=LABEL
        Кран=ITEM | 7104512367=PLAIN
        ФИО=LABEL | СНИЛС=LABEL
        Сом Ия=PERSON | 14523674811=SNILS""",
    "transposed": """
        Фамилия=LABEL | Сом=SURNAME | Ухтин=SURNAME
        Телефон=LABEL | 2-34-56=PHONE | 2-34-57=PHONE
        Оклад=LABEL | 51000=PLAIN | 62000=PLAIN""",
    "two pairs a row": """
        ИНН=LABEL | 7104512367=INN | КПП=LABEL | 710401001=KPP
        Должность=LABEL | Водитель | Телефон=LABEL | 2-34-56=PHONE""",
    "labels above their values": """
        Фамилия=LABEL | Имя=LABEL
        Сом=SURNAME | Ия=FIRST_NAME
        СНИЛС=LABEL | Телефон=LABEL
        14523674811=SNILS | 2-34-56=PHONE""",
    "job titles are not a new header": """
        Должность=LABEL | Отдел=LABEL | Телефон=LABEL
        Водитель=PLAIN | Отдел доставки=PLAIN | =PHONE
        Кассир=PLAIN | Касса=PLAIN | 2-34-56=PHONE""",
    "a bare name among prices": """
        Наименование | Цена=LABEL
        Насос=ITEM | 100=PLAIN""",
    "a bare name among requisites": """
        Наименование | ИНН=LABEL
        Вербена=PARTY | 7104512367=INN""",
    "contracts of private persons": """
        ФИО=LABEL | № договора
        Сом Ия=PERSON | 31/512=DOC""",
    "contracts of companies": """
        Поставщик=LABEL | № договора
        Вербена=PARTY | 31/512""",
    "children with no header": """
        Ухтин Лев=PERSON | 04.02.2016=DOB
        Ломтева Ия=PERSON | 19.11.2014=DOB
        Сом Ян=PERSON | 30.06.2015=DOB""",
    "customers by number": """
        Клиент=LABEL | Сумма=LABEL
        512 | 100=PLAIN""",
}


def looks_like_name(cell):
    return re.fullmatch("(?:Ломтева|Ухтин|Сом) [А-Я][а-я]+", cell) is not None


@pytest.mark.parametrize("name", TABLES)
def test_each_filled_cell_gets_its_kind(name):
    cells = [[cell.strip().partition("=") for cell in line.split("|")] for line in TABLES[name].strip().splitlines()]
    rows = [[text for text, _, _ in row] for row in cells]
    kinds = cell_kinds(Table(rows, "sheet 1"), looks_like_name)
    found = [(text, kind) for pair in zip(rows, kinds, strict=True) for text, kind in zip(*pair, strict=True) if text]
    assert found == [(text, kind or None) for row in cells for text, _, kind in row if text]


def test_a_far_row_is_treated_like_the_first_and_a_repeated_header_is_a_label():
    header = ["Кто", "Столбец Б"]
    rows = [header, *([f"Сом {n}", f"8902{n:07}"] for n in range(6000))]
    rows[3000], rows[5000] = header, ["Сом", "41763"]
    kinds = cell_kinds(Table(rows, "sheet 1"), looks_like_name)
    assert list(kinds[1]) == list(kinds[5000]) == ["PERSON", "PHONE"]
    assert kinds[3000][0] == "LABEL"
    assert kinds[1] is kinds[2]


@pytest.mark.parametrize("rows", [[], [[]], [[""]], [["", ""], ["", ""]]])
def test_an_empty_table_has_no_kinds(rows):
    kinds = cell_kinds(Table(rows, "sheet 1"), looks_like_name)
    assert [list(row) for row in kinds] == [[None] * len(row) for row in rows]
