"""Columns that only their values and neighbours give away."""

import json

import pytest

from tests.masking import assert_masks, masked

PEOPLE = ["Ухтин Лев Глебович", "Ломтева Ия Олеговна", "Тучин Ян Ильич", "Чижова Анна Львовна"]


def table(header, *columns):
    rows = [header, ["---"] * len(header), *zip(*columns, strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def gone(cells):
    return [f"‹{cell}›" for cell in cells]


@pytest.mark.parametrize("header", ["Код 2", "Номер заказа", "Значение", "Поле3"])
@pytest.mark.parametrize(
    "cells",
    [
        ["7707083893", "1831045676", "500100732259"],
        ["11223344595", "145-236-748 70", "08765430300"],
        ["1027700132195", "304500116000157", "1037739010891"],
    ],
)
def test_checksums_down_a_column_outweigh_its_header(header, cells):
    assert_masks(table(["Цвет", header], ["синий", "белый", "серый"], gone(cells)))


def test_a_column_where_one_code_passes_by_chance_stays():
    assert_masks(table(["Цвет", "Код 2"], ["синий", "белый", "серый"], ["7707083893", "7707083894", "7707083895"]))


@pytest.mark.parametrize("header", [["", ""], ["ФИО", "Поле2"], ["Поле1", "Поле2"], ["ФИО", "Инфо"]])
@pytest.mark.parametrize(
    "dates",
    [
        ["04.02.2016", "19.11.2014", "30.06.2015", "01.03.2018"],
        ["04.08.2016", "19.01.2016", "30.11.2016", "01.03.2016"],
        ["12.04.20", "08.05.19", "03.01.20", "29.07.21"],
        ["2016-08-04", "2012-01-19", "2023-11-30", "2024-03-01"],
        ["5 мая 2014", "22 августа 2011", "3 января 2012", "17 октября 2017"],
        ["19680214", "20190905", "19911207", "19750130"],
        ["14MAR78", "02SEP80", "27NOV16", "19JAN92"],
    ],
)
def test_scattered_dates_beside_people_are_births(header, dates):
    assert_masks(table(header, gone(PEOPLE), gone(dates)))


def test_recent_dates_are_births_in_a_list_of_children():
    dates = ["04.08.2023", "19.01.2024", "30.11.2023", "01.03.2024"]
    assert_masks(table(["Ребёнок", "Поле2"], gone(PEOPLE), gone(dates)))
    assert_masks(table(["Сотрудник", "Поле2"], gone(PEOPLE), dates))


@pytest.mark.parametrize(
    ("header", "dates"),
    [
        ("Принят", ["04.02.2016", "19.11.1998", "30.06.2001", "01.03.1999"]),
        ("Дата", ["04.02.2016", "19.11.2014", "30.06.2015", "01.03.2018"]),
        ("Поле2", ["04.02.2019", "19.03.2019", "30.06.2019", "01.09.2019"]),
    ],
)
def test_dates_of_events_stay(header, dates):
    assert_masks(table(["ФИО", header], gone(PEOPLE), dates))


def test_of_two_columns_of_dates_the_older_is_of_births():
    born, hired = ["04.08.1986", "19.01.1971", "30.11.1993"], ["04.08.2016", "19.01.2009", "30.11.2020"]
    assert_masks(table(["ФИО", "Д1", "Д2"], gone(PEOPLE[:3]), hired, gone(born)))
    assert_masks(table(["ФИО", "Дата рождения", "Д2"], gone(PEOPLE[:3]), gone(born), hired))
    assert_masks(table(["ФИО", "Дата рождения", "Дети"], gone(PEOPLE[:3]), gone(born), gone(hired)))


def test_a_column_of_ages_tells_that_the_rows_are_people():
    assert_masks(
        table(["", "", ""], ["а", "б", "в"], gone(["12.04.20", "08.05.20", "03.01.20"]), ["5 лет", "4 года", "5 лет"])
    )


def test_a_remark_in_a_column_of_addresses_stays():
    assert_masks(table(["Адрес"], ["‹ул. Кирова, 14›", "там же", "по месту пребывания", "‹вербки›"]))


def test_the_keys_of_records_are_judged_as_columns():
    values = zip(PEOPLE, ["7707083893", "1831045676"], ["2016-08-04", "2012-01-19"], strict=False)
    records = [{"p1": name, "code": inn, "p2": born, "created": "2019-01-0" + inn[0]} for name, inn, born in values]
    output = masked(json.dumps({"rows": records}, ensure_ascii=False), name="rows.json", fast=True)
    assert (output.count("[INN_"), output.count("[DOB_"), output.count("2019-01-0")) == (2, 2, 2)


def test_the_issuing_office_beside_a_passport_goes():
    assert_masks(table(["ФИО", "Паспорт", "Код"], gone(PEOPLE[:1]), gone(["7014 512367"]), gone(["710-004"])))


def test_the_day_in_a_mail_header_is_not_a_name():
    assert "Mon, 12 Oct 2026" in masked(
        "From: Anna Vetrova <a@example.org>\nSubject: x\nDate: Mon, 12 Oct 2026 10:00:00 +0300\n\nДобрый день!",
        name="a.eml",
    )
