"""Values that only the rest of their document gives away."""

import json

import pytest

from pipeline.restore import restore_text
from pipeline.vault.store import Vault
from tests.masking import assert_masks, masked


@pytest.mark.parametrize(
    "fields",
    [
        [{"k": "ДР клиента", "v": "2016-03-09"}, {"k": "Дата заказа", "v": "2025-01-20"}],
        [
            {"field_name": "Дата рождения", "values": [{"value": "2016-03-09"}]},
            {"field_name": "Поставка", "values": [{"value": "2025-01-20"}]},
        ],
    ],
)
def test_a_pair_of_a_name_and_a_value_is_a_field(fields):
    output = masked(json.dumps({"fields": fields}, ensure_ascii=False), name="deal.json")
    assert ("2016" in output, "[DOB_1]" in output, "2025-01-20" in output) == (False, True, True)


def test_a_contract_is_a_private_persons_if_it_gives_a_passport():
    assert_masks("ДОГОВОР № ‹К-0412/25›\n\nЗаказчик: ‹Тучин Глеб›, паспорт ‹7014 512367›.")
    assert_masks("ДОГОВОР № К-0412/25\n\nЗаказчик: ООО «‹Вектор›».")


def test_a_full_first_name_is_not_read_as_a_call_to_a_short_one():
    vault = Vault()
    masked("Присутствовали: Лев Тучин, Анна Чижова.", vault=vault)
    assert vault.entry("PERSON", 1).entity.original == "Лев Тучин"


@pytest.mark.parametrize(
    "text",
    [
        "Вернуть ‹Тучину Г.П.› аванс по дог. ‹К-412/25›, срок до пятницы.",
        "Договор ‹17/3-ф› подпишет жена, ‹Ксения›.",
        "Акт к договору № ‹ХР-0412›\n\nПринял: ‹Тучин Глеб›, паспорт ‹7014 512367›.",
        "‹Тучин› проверил договор № 412/25 с ООО «‹Вектор›».",
        "‹Тучин› проверил договор поставки № 412/25.",
        "‹Тучин› уехал. Договор № 412/25 пока не подписан.",
        "‹Глеб Тучин›: оплата по договору № 412/25 пришла.",
        "‹Тучин› заключил договор 2025-2026 годов и договор 3-летний.",
    ],
)
def test_a_contract_is_a_private_persons_if_its_sentence_names_one_and_no_company(text):
    assert_masks(text)


@pytest.mark.parametrize("date", ["26 03 1995", "26/03/1995", "26.03.95", "26.О3.1995"])
def test_an_old_date_after_a_name_is_a_birth_however_it_is_typed(date):
    assert_masks(f"‹Ольга Тучина›, ‹{date}›, швея.\n\n‹Глеб Чижов›, 26.03.25, вышел в смену.")


@pytest.mark.parametrize(
    "text",
    [
        "дочь ‹Ольга Тучина›, ‹19.05.2012›, школьница",
        "сын ‹Глеб› (‹2004›) учится",
        "‹Глеб Чижов›, ‹5 марта 1982›, сварщик",
        "‹Глеб Чижов› / ‹12.01.1963› / серьги",
        "‹Глеб Чижов›\n‹23.05.1972›\nводитель",
        "‹Глеб Чижов›, ‹08.08.2015›, свидетельство утеряно",
        "алименты на ‹Глеба Чижова› (‹08.04.2012›)",
        "согласовал ‹Глеб Чижов› (08.04.2025)",
        "‹Глеб Чижов› 7 мая 2000 года подписал акт.",
        "‹Глеб Чижов›\n12.03.2005",
        "‹Глеб Чижов› (2004) пишет об этом.",
    ],
)
def test_a_date_that_is_set_off_after_a_name_is_a_birth_if_it_is_old_or_a_relatives(text):
    assert_masks(text)


def test_a_quoted_value_in_a_log_is_judged_by_its_key():
    assert_masks('09:04 POST /guests {"fio":"‹грач антон›","car":"","note":"у ворот"}', name="gate.log")


def test_a_column_whose_cells_all_end_in_a_house_holds_addresses_if_some_surely_are():
    cells = ["ул. Кирова, 14", "пр. Мира 7-12", "Вербная 19, 82", "Тихая 6"]
    assert_masks("| Куда-то | Шт |\n| --- | --- |\n" + "".join(f"| ‹{cell}› | 2 |\n" for cell in cells))
    assert_masks("| Куда-то | Шт |\n| --- | --- |\n" + "".join(f"| Стеллаж {n} | 2 |\n" for n in range(4)))


def test_a_long_number_that_excel_wrote_with_an_exponent_goes_whole():
    assert_masks("| ИНН | Сумма |\n| --- | --- |\n| ‹7,10451E+11› | 1,5E+06 |\n")


def test_a_city_in_an_english_address_stays():
    assert_masks("‹14 Alder Road›, London ‹NW1 6XE›")


def test_a_known_name_does_not_take_the_verb_before_it():
    assert_masks("позвони ‹пономарю› завтра", keys={"known_people": ["Пономарь Олег Ильич"]})


def test_a_hidden_phrase_of_ordinary_words_is_not_a_person():
    keys = {"always_hide": ["проект Заря", "Мороз", "ван Дейк"]}
    assert masked("По проекту Заря: мороз, ван Дейк.", keys=keys).count("[ORG_") == 1


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("step", [1, -1])
def test_capitals_of_a_register_give_way_to_the_spelling_of_prose(together, step):
    vault, texts = Vault(), ["ТАГИРОВА ЛЕЙСАН РИНАТОВНА, оклад", "Отчёт сдала Лейсан Тагирова."][::step]
    for text in ["\n\n".join(texts)] if together else texts:
        masked(text, vault=vault)
    assert restore_text("Отчёт для [PERSON_1].", vault).text == "Отчёт для Тагировой Лейсан Ринатовны."


@pytest.mark.parametrize("first", ["‹Ветрова Анна› | ‹Вербки›", "склад | ‹дер. Вербки›"])
def test_a_first_row_with_no_digits_is_not_a_header_for_that(first):
    assert_masks(f"| {first} |\n| --- | --- |\n" + "".join(f"| офис | ‹ул. Кирова, {n}› |\n" for n in (3, 7, 14)))


def test_a_scanned_number_with_letters_for_digits_goes_whole():
    assert_masks("ИНН ‹71О4512З67›")


def test_a_standards_code_is_not_a_dictated_number():
    assert_masks("Работы ведутся по СТО 34 12 567.")
