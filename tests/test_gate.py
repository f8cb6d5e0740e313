"""Each test breaks a stage on purpose, and looks at what would reach GREEN."""

from dataclasses import replace

import pytest

from pipeline.labels import WITHHELD
from pipeline.mask import replace as masker
from pipeline.steps import analysis
from pipeline.vault.store import Vault
from tests.masking import masked, outcome_of

CALM = "Склад работает по обычному графику, приёмка идёт с девяти до шести, отгрузка по заявкам. " * 2
LETTER = (
    "Ксения Бортникова, тел. +7 900 555-01-27, родилась 03.04.1990, ИНН 6600000019. Ей ответил Глеб Мороз, был мороз."
)


@pytest.fixture
def blind(monkeypatch):
    detect = analysis.detect

    def find_nothing(*arguments):
        return replace(detect(*arguments), findings={}, entities={}, sightings={}, candidates={})

    monkeypatch.setattr(analysis, "detect", find_nothing)


@pytest.mark.parametrize("skipped", range(5))
def test_a_skipped_replacement_quarantines_the_file(monkeypatch, skipped):
    assert outcome_of(LETTER).status == "green"
    outermost = masker.outermost
    monkeypatch.setattr(
        masker, "outermost", lambda found: [f for at, f in enumerate(outermost(found)) if at != skipped]
    )
    outcome = outcome_of(LETTER)
    assert (outcome.status, outcome.content, outcome.holds[0].code) == ("quarantined", None, "survivor")


def test_a_replacement_that_stops_short_quarantines_the_file(monkeypatch):
    monkeypatch.setattr(masker, "outermost", lambda found: [replace(each, end=each.end - 5) for each in found])
    assert outcome_of("Звоните: +7 900 555-01-27").holds[0].code == "survivor"


def test_what_the_vault_spreads_is_checked_too(monkeypatch):
    vault = Vault()
    masked("ИНН 6600000019", vault=vault)
    monkeypatch.setattr("pipeline.detect.detection.Detection.with_spread", lambda self, known: self.findings)
    assert outcome_of("Заказ № 6600000019", vault=vault).holds[0].code == "survivor"


@pytest.mark.parametrize(
    "secret",
    [
        "Бортниковой",
        "Ильгизович",
        "Сорока Г. А.",
        "ВАЛИАХМЕТОВ",
        "ксения",
        "Gleb Tuchinov",
        "+7 900 555-01-27",
        "112-233-445 95",
        "gleb@example.org",
    ],
)
def test_with_the_detector_blinded_the_paragraph_is_withheld(blind, secret):
    outcome = outcome_of(f"{CALM}\n\nУточните: {secret} в курсе.\n\n{CALM}")
    assert outcome.status == "partial"
    assert outcome.content.decode() == f"{CALM}\n\n{WITHHELD}\n\n{CALM}"
    assert secret not in outcome.reason


def test_a_doubt_in_a_table_takes_only_its_row(blind):
    rows = "".join(f"{number};Стол;Склад\n" for number in range(1, 9))
    outcome = outcome_of(f"№;Товар;Где\n{rows}9;Стул;у Бортниковой\n", name="list.csv")
    assert outcome.content.decode().endswith(f"| 8 | Стол | Склад |\n| {WITHHELD} |  |  |\n")
    assert outcome.holds[0].place.endswith("row 10")


def test_a_doubt_in_a_log_takes_only_its_line(blind):
    lines = ["служба запущена"] * 3
    outcome = outcome_of("\n".join([*lines, "вход: Бортникова из офиса", *lines]), name="app.log")
    assert outcome.content.decode().split("\n") == [*lines, WITHHELD, *lines]


def test_too_many_doubts_quarantine_the_file(blind):
    outcome = outcome_of("Список.\n\nБортникова Ксения\n\nВалиахметов Рустам\n\nТагирова Лейсан\n")
    assert (outcome.status, outcome.holds[0].code) == ("quarantined", "too_many_doubts")


def test_a_doubtful_file_name_is_not_published(blind):
    assert list(outcome_of(CALM, name="Кадры/Бортникова.md").path) == ["Кадры", None]


def test_the_gate_checks_only_hidden_types(blind):
    assert outcome_of("Ксения Бортникова в курсе.", types=["PHONE"]).status == "green"


@pytest.mark.parametrize(
    "leftover",
    [
        "Ключи у Тлепцеришева.",
        "Смету принёс Роман Синица.",
        "Станок чинил мастер Дятел.",
        "Счёт выставил ИП Лопата.",
        "Подписал Дятел Е.",
        "Подписал Шмыг А.Б.",
        "Автор: БортниковаКО",
        "Ответственный: Дятел, кладовщик",
        "Приезжала [PERSON_1] Воробей.",
        "Ask Mr. Thistlewood about it.",
        "Машина В 305 ОР 178 у ворот.",
        "Счёт DE89 3704 0044 0532 0130 00 закрыт.",
        "Счёт NL91ABNA0417164300 закрыт.",
        "Летит с 75 3018264 в четверг.",
        "Набери 8.900.555.01.27 утром.",
        "Набери 4852 55-50-18 утром.",
        "Дома отвечают по 55-50-18 утром.",
        "Заказчик: паспорт серия 70 14, выдан давно.",
        "Ознакомлены: [PERSON_1], [PERSON_2], Лебедь",
        "Об оригиналах пишите Яне завтра.",
    ],
)
def test_the_gate_doubts_a_word_by_its_place_and_a_number_by_its_shape(blind, leftover):
    assert outcome_of(f"{CALM}\n\n{leftover}\n\n{CALM}").content.decode() == f"{CALM}\n\n{WITHHELD}\n\n{CALM}"


@pytest.mark.parametrize(
    "harmless",
    [
        "Выступил губернатор Тульской области.",
        "Письмо подписал директор Департамента.",
        "Подали торт «Анна Павлова» и виски Johnnie Walker.",
        "Вход через корпус Б. Там же касса.",
        "Рост с 120 до 150, и в 300 км 20 остановок.",
        "Клиент: Добрый день, слушаю.",
        "Молоко везут в Тарасовский район.",
        "Сорока принесла на хвосте.",
        "Груз идёт из Владимира.",
        "Приехали [PERSON_1], [PERSON_2], Тула их встретила.",
        "Поставщики: [ORG_1], [ORG_2], Лебедь",
    ],
)
def test_the_gate_lets_harmless_look_alikes_pass(blind, harmless):
    assert outcome_of(harmless).status == "green"


@pytest.mark.parametrize(("others", "status"), [("[PERSON_{}]", "partial"), ("[ORG_{}]", "green")])
def test_a_word_in_a_column_of_people_is_doubted_whatever_the_header(blind, others, status):
    rows = "".join(f"{number};{others.format(number)};утро\n" for number in range(1, 9))
    assert outcome_of(f"№;Дорожка;Смена\n{rows}9;Дятел;вечер\n", name="list.csv").status == status
