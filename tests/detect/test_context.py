"""Values that only the rest of their document gives away."""

import json

import pytest

from pipeline.mask.vault import Vault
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
