"""Every validator and finder takes junk calmly."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.detect.headers import IDENTIFIERS
from pipeline.detect.identifiers import (
    account,
    card,
    find_announced,
    find_identifiers,
    iban,
    inn,
    kpp,
    ogrn,
    snils,
    vat,
)
from pipeline.gate.numbers import doubtful_numbers
from pipeline.language.view import View

VALID = [
    (inn, "7707083893"),
    (inn, "500100732259"),
    (ogrn, "1027700132195"),
    (ogrn, "304500116000180"),
    (snils, "11223344595"),
    (card, "4111111111111111"),
    (iban, "de89370400440532013000"),
]
JUNK = [
    "",
    " ",
    "-",
    "нет",
    "0",
    "0" * 10,
    "9" * 5000,
    "²" * 10,
    "١" * 11,
    "12345 7890",
    "1234567890a",
    "x" * 13,
    "4" + "о" * 15,
]
PIECES = [
    *"0179 .,-+()/:@№\n\0|²ßАаx",
    *(
        "ИНН ",
        "тел. ",
        "ул. ",
        "д. ",
        "кв. ",
        "паспорт ",
        "родился ",
        "пароль: ",
        "https://",
        ".ru",
        "девятьсот ",
        "нуля ",
    ),
    *("9024176328", "512", "DE89", " Street", "Кирова ", "серия ", "г.р.", " собака ", "\n| --- |\n", "полис "),
]


@pytest.mark.parametrize(("format", "value"), VALID)
def test_a_checksum_tells_a_changed_digit(format, value):
    assert format.is_valid(value)
    assert not format.is_valid(value[:-1] + str((int(value[-1]) + 1) % 10))


@pytest.mark.parametrize("format", [account, card, iban, inn, kpp, ogrn, snils, vat])
def test_junk_is_not_valid(format):
    assert not any(map(format.is_valid, JUNK))


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(sorted(IDENTIFIERS)))
def test_findings_lie_inside_the_text_and_never_cross_a_barrier(raw, kind):
    text = View(raw.replace("\0", "\n\0\n")).text
    for found in find_identifiers(text) + find_announced(kind, text):
        assert 0 <= found.start < found.end <= len(text)
        assert "\0" not in text[found.start : found.end]
        assert found.key
    assert all(0 <= start < end <= len(text) for start, end, _ in doubtful_numbers(text, IDENTIFIERS))


@pytest.mark.parametrize(
    "piece", ["1", "1 ", "1.", "1-", "a", "a.", "@", "a@", ":", "ул. ", "пять ", "A1", "://", "пароль"]
)
def test_a_long_run_hides_nothing_after_it(piece):
    """A quadratic pattern would make this hang."""
    text = piece * (30_000 // len(piece)) + "\n\nтел. +7 902 417-63-28"
    assert "79024176328" in [found.key for found in find_identifiers(text)]
    assert list(doubtful_numbers(text, IDENTIFIERS))[-1][1] == len(text)
