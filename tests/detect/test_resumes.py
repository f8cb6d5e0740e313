"""What a resume gives away with no cue, and how a short one is recognised."""

import pytest

from tests.masking import assert_masks, outcome_of


@pytest.mark.parametrize(
    "line",
    [
        "‹a:https://works.example.org/lomteva›",
        "модели: ‹grabcad.com/v.l-17›",
        "‹vera-draws.art›",
        "‹youtu.be/r4Kx0bTq9Zs›, ‹www.example.ru/p/512›",
        "Женщина, ‹09.03.1987›",
        "‹28 апреля 1996› / Тула",
        "‹1986.09.24›",
        "‹13.06.2008› (есть согласие родителей)",
        "стек: node.js/express, asp.net, socket.io, ci/cd",
        "стажировка с 01.09.1998, практика 01.02.1999 — 30.06.1999",
        "обновлено 03.02.2025",
    ],
)
def test_a_link_or_an_old_date_in_a_resume_needs_no_cue(line):
    assert_masks(f"## О себе\n\n{line}\n\nЛюблю порядок.\n", preset="resume")


def test_they_stay_in_other_documents():
    assert_masks("Основано 09.03.1987, см. https://works.example.org/history", preset="default")


@pytest.mark.parametrize(
    ("preset", "text"),
    [
        (
            "resume",
            "Ломтева Вера\nбухгалтер, +7 902 417-63-28\n\n2019–2024 Вербена, бухгалтер\n2015–2019 Причал, кассир",
        ),
        ("resume", "Резюме\nУхтин Глеб, сварщик\nстаж 12 лет, работал в Вербене"),
        ("resume", "Глеб Ухтин\ng@example.org\nИщу работу.\nВербена, водитель, 2018 — 2023"),
        ("resume", "Вера Ломтева\n\nВербена (2019–2024)\nаналитик\n\nПричал (2016–2019)\nменеджер\n\nНавыки: SQL"),
        ("default", "Резюме встречи\nОбсудили опыт внедрения. Вопросы: g@example.org"),
        ("default", "В 2019–2024 годах директор менялся дважды.\nВ 2015–2019 годах бухгалтер был один, g@example.org"),
        ("default", "Пришлите резюме до пятницы."),
    ],
)
def test_auto_knows_a_short_resume(preset, text):
    assert outcome_of(text, name="doc3.txt").preset == preset
