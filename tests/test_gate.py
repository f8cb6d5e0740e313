"""Each test breaks a stage on purpose, and looks at what would reach GREEN."""

from dataclasses import replace

import pytest

from pipeline.labels import LABEL, WITHHELD
from pipeline.mask import replace as masker
from pipeline.restore import restore_text
from pipeline.steps import analysis, production
from pipeline.vault.store import Vault
from tests.masking import MARK, masked, outcome_of

CALM = "Склад работает по обычному графику, приёмка идёт с девяти до шести, отгрузка по заявкам. " * 2
LETTER = (
    "Ксения Бортникова, тел. +7 900 555-01-27, родилась 03.04.1990, ИНН 6600000019. Ей ответил Глеб Мороз, был мороз."
)
FLAT = "Садовая 5, кв. 17"
"""The gate doubts the flat, and cannot tell where the address begins."""


def assert_doubts(marked):
    """Exactly what stands in ‹› is masked and listed, and all of it comes back."""
    vault, text = Vault(), MARK.sub(r"\2", marked)
    outcome = outcome_of(text, vault=vault)
    output = outcome.content.decode()
    assert (outcome.status, LABEL.sub("‹›", output)) == ("green", LABEL.sub("‹›", MARK.sub("‹›", marked)))
    assert [doubt.words for doubt in outcome.doubts] == [mark[2] for mark in MARK.finditer(marked)]
    assert LABEL.search(text) or restore_text(output, vault).text == text


@pytest.fixture
def blind(monkeypatch):
    detect = analysis.detect

    def find_nothing(*arguments):
        return replace(detect(*arguments), findings={}, entities={}, sightings={}, candidates={}, cleared=())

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
def test_with_the_detector_blinded_the_value_is_masked_and_restores(blind, secret):
    assert_doubts(f"{CALM}\n\nУточните: ‹{secret}› в курсе.\n\n{CALM}")


def test_a_doubt_that_the_masker_skips_quarantines_the_file(blind, monkeypatch):
    monkeypatch.setattr(masker, "outermost", lambda found: [])
    assert outcome_of("Ключи у Бортниковой.").holds[0].code == "survivor"


def test_a_doubt_that_is_never_masked_is_withheld_in_the_end(blind, monkeypatch):
    monkeypatch.setattr(production, "with_pins", lambda analysis, _: replace(analysis, readings=analysis.readings + 1))
    outcome = outcome_of(f"{CALM}\n\nКлючи у Бортниковой.", name="Бортникова.md")
    assert (outcome.status, outcome.content.decode(), outcome.path) == ("partial", f"{CALM}\n\n{WITHHELD}", [None])


def test_a_doubt_with_no_bounds_costs_its_paragraph(blind):
    outcome = outcome_of(f"{CALM}\n\nЗаберите: {FLAT}, у Бортниковой.\n\nКлючи у Валиахметова.")
    assert outcome.status == "partial"
    assert outcome.content.decode() == f"{CALM}\n\n{WITHHELD}\n\nКлючи у [PERSON_1]."
    assert [doubt.words for doubt in outcome.doubts] == ["Валиахметова"]
    assert "17" not in outcome.reason


def test_a_doubt_with_no_bounds_in_a_table_takes_only_its_row(blind):
    rows = "".join(f"{number};Стол;Склад\n" for number in range(1, 9))
    outcome = outcome_of(f"№;Товар;Где\n{rows}9;Стул;{FLAT}\n", name="list.csv")
    assert outcome.content.decode().endswith(f"| 8 | Стол | Склад |\n| {WITHHELD} |  |  |\n")
    assert outcome.holds[0].place.endswith("row 10")


def test_a_doubt_with_no_bounds_in_a_log_takes_only_its_line(blind):
    lines = ["служба запущена"] * 3
    outcome = outcome_of("\n".join([*lines, f"выезд: {FLAT} утром", *lines, "вход: Бортникова"]), name="app.log")
    assert outcome.content.decode().split("\n") == [*lines, WITHHELD, *lines, "вход: [PERSON_1]"]


def test_too_many_doubts_with_no_bounds_quarantine_the_file(blind):
    outcome = outcome_of("Список." + f"\n\n{FLAT}" * 3)
    assert (outcome.status, outcome.holds[0].code) == ("quarantined", "too_many_doubts")
    assert_doubts("Список.\n\n‹Бортникова Ксения›\n\n‹Валиахметов Рустам›\n\n‹Тагирова Лейсан›\n")


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("Кадры/Бортникова.md", ["Кадры", "PERSON_1.md"]),
        ("Бортникова/CV_Валиахметов_2024.md", ["PERSON_1", "CV_PERSON_2_2024.md"]),
        ("7104512368.md", ["DOC_1.md"]),
        ("gleb_tuch@example.org.txt", ["EMAIL_1.txt"]),
        (f"Кадры/{FLAT}.md", ["Кадры", None]),
    ],
)
def test_a_doubtful_file_name_is_not_published(blind, name, path):
    assert list(outcome_of(CALM, name=name).path) == path


@pytest.mark.parametrize("mode", ["partial", "remove"])
def test_a_mode_without_labels_leaves_nothing_of_a_doubt(blind, mode):
    vault = Vault()
    outcome = outcome_of("У Бортниковой, +7 900 555-01-27.", name="Валиахметов.md", mode=mode, vault=vault)
    assert (outcome.content.decode(), outcome.path) == ("У [лицо], [телефон].", ["PERSON.md"])
    assert [doubt.label for doubt in outcome.doubts] == ["[лицо]", "[телефон]", "PERSON"]
    assert mode != "remove" or not list(vault.entries())


def test_the_gate_checks_only_hidden_types(blind):
    assert masked("Ксения Бортникова в курсе.", types=["PHONE"]) == "Ксения Бортникова в курсе."


@pytest.mark.parametrize(
    "leftover",
    [
        "Ключи у ‹Тлепцеришева›.",
        "Смету принёс ‹Роман Синица›.",
        "Станок чинил мастер ‹Дятел›.",
        "Счёт выставил ИП ‹Лопата›.",
        "Подписал ‹Дятел Е.›",
        "Подписал ‹Шмыг А.Б.›",
        "Автор: ‹БортниковаКО›",
        "Ответственный: ‹Дятел›, кладовщик",
        "Приезжала [PERSON_1] ‹Воробей›.",
        "Ask Mr. ‹Thistlewood› about it.",
        "Машина ‹В 305 ОР 178› у ворот.",
        "Счёт ‹DE89 3704 0044 0532 0130 00› закрыт.",
        "Счёт ‹NL91ABNA0417164300› закрыт.",
        "IBAN: ‹GB29 NWBK 6016 1331 9268 19› is closed.",
        "Летит с ‹75 3018264› в четверг.",
        "Набери ‹8.900.555.01.27› утром.",
        "Набери ‹4852 55-50-18› утром.",
        "Набери ‹(4852) 55-50-18› или ‹8 (4852) 55-50-19›.",
        "Набери ‹4852\n55-50-18› утром.",
        "Дома отвечают по ‹55-50-18› утром.",
        "Это ‹восемь девятьсот пятьсот пятьдесят пять ноль один двадцать семь› запиши.",
        "Заказчик: паспорт серия ‹70 14›, выдан давно.",
        "Заказчик: паспорт серия ‹70 14, номер 123456›, выдан давно.",
        "Дата рождения: ‹03.04.1990›; брат ‹12 марта 1980› г.р.",
        "Это ‹ул. Садовая, д. 5а, корп. 2, кв. 17›, во дворе.",
        "Выдано ‹IV-АБ № 123456›, участок ‹a:76:23:010101:123›.",
        "Вот что было на листке утром:\n1) ‹7104512368› и 2024-03-12 10:15:00 ‹7104512369› 500 руб.",
        "Карта ‹4276 1234 5678 9012 345› закрыта.",
        "Пишите на ‹gleb.t_x+1@mail.example.org› или ‹@gleb_tuch›.",
        "Ключи у _‹Борт\u00adниковой›_ и у **‹Валиах-\nметова›**.",
        "Ознакомлены: [PERSON_1], [PERSON_2], ‹Лебедь›, ‹Дятел›, ‹Сорока›",
        "Об оригиналах пишите ‹Яне› завтра.",
    ],
)
def test_the_gate_doubts_a_word_by_its_place_and_a_number_by_its_shape(blind, leftover):
    assert_doubts(f"{CALM}\n\n{leftover}\n\n{CALM}")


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
    assert masked(harmless) == harmless


@pytest.mark.parametrize(("others", "shown"), [("[PERSON_{}]", False), ("[ORG_{}]", True)])
def test_a_word_in_a_column_of_people_is_doubted_whatever_the_header(blind, others, shown):
    rows = "".join(f"{number};{others.format(number)};утро\n" for number in range(1, 9))
    assert ("Дятел" in masked(f"№;Дорожка;Смена\n{rows}9;Дятел;вечер\n", name="list.csv")) == shown
