import random

import pytest

from pipeline.detect.headers import IDENTIFIERS
from pipeline.gate.numbers import doubtful_numbers
from pipeline.language.view import BLANK, View
from tests.detect import test_identifiers as cases

LAYOUTS = [
    "+7 9## ###-##-##",
    "8 (4##) ###-##-##",
    "89#########",
    "+44 20 7### ####",
    "###-###-### ##",
    "7### ######",
    "7#########",
    "7###########",
    "4### #### #### ####",
    "40817810############",
    "u####@example.org",
    "@user_####",
    "203.0.113.##",
    "5c1e####-3b2d-11ee-8f41-7d20c6a9####-#",
    "ул. Вербная, д. ##",
    "1#.03.19## г.р.",
]
SENTENCES = [
    "Передайте {} до среды.",
    "{}",
    "Вот он: {}, проверьте",
    "| a | b |\n| --- | --- |\n| x | {} |",
    "- поле: {}",
]


def doubted(text, hidden=IDENTIFIERS):
    text = View(text).text
    return [text[start:end] for start, end, _ in doubtful_numbers(text, hidden)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_planted_identifiers_are_doubted_with_no_detector(layout):
    chance = random.Random(layout)
    values = ["".join(chance.choice("0123456789") if c == "#" else c for c in layout) for _ in range(100)]
    assert sum(bool(doubted(chance.choice(SENTENCES).format(value))) for value in values) >= 90


@pytest.mark.parametrize(
    "case",
    [
        c
        for b in (cases.PHONES, cases.REQUISITES, cases.DOCUMENTS, cases.CONTACTS, cases.BIRTHS, cases.HARMLESS)
        for c in cases.lines(b)
    ],
)
def test_what_the_detector_leaves_is_not_doubted(case):
    assert doubted(cases.MARK.sub(BLANK, case)) == []


def test_a_cue_makes_a_short_number_doubtful():
    assert doubted("телефон 4176328, заказ 4176329") == ["4176328"]


def test_a_header_or_a_label_explains_a_number():
    table = "| Артикул | Прочее |\n| --- | --- |\n| 7104512367 | 7104512368 |\n| Стоимость | 7104512369 |\n"
    assert doubted(f"{table}\n- orderId: 7104512370\n- x: 7104512371\n") == ["7104512368", "7104512371"]


def test_a_header_lower_down_explains_its_column():
    assert doubted("| | |\n| --- | --- |\n| Цвет | Артикул |\n| синий | 5 |\n| белый | 7104512367 |\n") == []


def test_a_date_is_doubted_only_under_a_header_of_births():
    table = "| Принят | Дата рождения |\n| --- | --- |\n| 01.02.1999 | 14.03.1971 |\n"
    assert doubted(table) == ["14.03.1971"]


def test_a_type_that_the_policy_allows_is_not_doubted():
    text = "ИНН 7104512367, 8 902 417-63-28, vera@example.org"
    assert len(doubted(text)) == 3
    assert doubted(text, IDENTIFIERS - {"INN", "PHONE", "EMAIL"}) == []
