from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.causes import Cause, Unreadable
from extractors.document import Paragraph, Table, texts_of
from extractors.grid import HEADER_JOINT, blocks_of_cells, blocks_of_grid


def read(drawing):
    return blocks_of_grid([line.split("|") for line in drawing.split("/")], "sheet 1")


def outline(drawing):
    """A title as its text, a table as "first cell:rows", and a form likewise after "="."""
    return [
        block.text
        if isinstance(block, Paragraph)
        else f"{'' if block.has_header else '='}{block.rows[0][0]}:{len(block.rows)}"
        for block in read(drawing)
    ]


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        ("Отчёт за май//Фамилия|Оклад/Сыч|100", ["Отчёт за май", "Фамилия:2"]),
        ("Отчёт/Склад/Фамилия|Оклад/Сыч|100", ["Отчёт", "Склад", "Фамилия:2"]),
        ("Фамилия|Оклад//Сыч|100///Ёж|200", ["Фамилия:3"]),
        ("Фамилия|Имя/Сыч|Лев//Ёж|Ян/Чиж|Ия", ["Фамилия:4"]),
        ("Фамилия|Имя//Сыч|Лев/Ёж|Ян", ["Фамилия:3"]),
        ("Фамилия|Телефон/Сыч|9005550101//Ёж|нет/Чиж|9005550102", ["Фамилия:4"]),
        ("Фамилия|Оклад/Сыч|100//Второй цех/Ёж|200", ["Фамилия:4"]),
        ("Фамилия|Оклад/Сыч|100//Ёж", ["Фамилия:3"]),
        ("Фамилия|Оклад/Сыч|100//Составил: Лев Чиж", ["Фамилия:2", "Составил: Лев Чиж"]),
        ("Товар|Цена/Болт|5//Водители/Фамилия|Паспорт/Сыч|7001 555012", ["Товар:2", "Водители", "Фамилия:2"]),
        ("Товар|Цена/Болт|5//Фамилия|Имя/Сыч|Лев", ["Товар:2", "Фамилия:2"]),
        ("Товар|Цена/Болт|5//Товар|Цена/Винт|6", ["Товар:2", "Товар:2"]),
        ("ИНН|7700000001/Адрес|Тула//№|Товар|Цена/1|Болт|5", ["=ИНН:2", "№:2"]),
        ("Дата:|01.02.2025/№|Товар|Цена/1|Болт|5", ["=Дата::1", "№:2"]),
        ("Покупатель|Лев Сычёв/ИНН|7700000001", ["=Покупатель:2"]),
        ("№|Товар|Цена/1|Болт|5/|Итого|5//Директор|Сычёв Л. А.", ["№:3", "=Директор:1"]),
        ("Фамилия/Сыч//Ёж", ["Фамилия:3"]),
        ("Список тех, кто едет в мае/Фамилия/Сыч/Ёж", ["Список тех, кто едет в мае", "Фамилия:3"]),
        ("Номер для связи с родителями/5550101/5550102", ["Номер для связи с родителями:3"]),
        ("Полное Имя|Дата Рождения|Номер Карты/Сыч|01.02.1990|4000", ["Полное Имя:2"]),
        ("Статья|2023|2024/Аренда|5|6", ["Статья:2"]),
        ("Фамилия|Имя/Сыч|Лев/Паспорт|Телефон/7001 555012|5550101", ["Фамилия:2", "Паспорт:2"]),
        ("Стаж|16 полных лет/Разряд|пятый", ["=Стаж:2"]),
        ("1|2/3|4", ["=1:2"]),
        ("/ | /", []),
    ],
)
def test_layout_is_recognised(drawing, expected):
    assert outline(drawing) == expected


def test_spacers_are_dropped_and_coordinates_kept():
    [table] = read("/|Фамилия||Оклад//|Сыч||100")
    assert table == Table([["Фамилия", "Оклад"], ["Сыч", "100"]], "sheet 1", True, [2, 4], [2, 4])


def test_header_of_two_rows_is_joined_without_its_merges():
    [table] = read("№|Водитель||Рейсов/|Фамилия|Имя|/1|Сыч|Лев|4")
    assert table.rows[0] == ["№", "Водитель / Фамилия", "Водитель / Имя", "Рейсов"]


def test_merged_header_names_every_column_under_it():
    cells = {1: {1: "ФИО", 3: "Оклад"}, 2: {1: "Сыч", 2: "Лев", 3: "100"}, 3: {1: "Ёж", 2: "Ян", 3: "200"}}
    [table] = blocks_of_cells(cells, "sheet 1", {(1, 1): (1, 2)})
    assert table.rows == [["ФИО", "ФИО", "Оклад"], ["Сыч", "Лев", "100"], ["Ёж", "Ян", "200"]]


def test_words_under_a_merged_header_stay_data_when_the_next_rows_are_alike():
    cells = {1: {1: "ФИО", 3: "Цех"}, 2: {1: "Сыч", 2: "Лев", 3: "литейный"}, 3: {1: "Ёж", 2: "Ян", 3: "кузнечный"}}
    [table] = blocks_of_cells(cells, "sheet 1", {(1, 1): (1, 2)})
    assert table.rows[1] == ["Сыч", "Лев", "литейный"]


def test_scattered_cells_that_would_fill_a_vast_table_are_refused():
    with pytest.raises(Unreadable) as refusal:
        blocks_of_cells({row: {1: "1", row + 1: "2"} for row in range(1, 4000)}, "sheet 1", {})
    assert refusal.value.cause is Cause.TOO_LARGE


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["", "", "Имя", "Цех:", "Лев Сычёв", "12", "да"]), max_size=5), max_size=9))
def test_no_cell_is_lost_or_moved(rows):
    blocks = blocks_of_grid(rows, "sheet 1")
    found = Counter(part for block in blocks for text in texts_of(block) for part in text.split(HEADER_JOINT))
    assert not Counter(text for row in rows for text in row if text) - found
    for table in (block for block in blocks if isinstance(block, Table)):
        for number, texts in list(zip(table.row_numbers, table.rows, strict=True))[table.has_header :]:
            assert texts == [(rows[number - 1] + [""] * 5)[column - 1] for column in table.column_numbers]
