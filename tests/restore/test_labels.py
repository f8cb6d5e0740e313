import pytest

from pipeline.labels import UNKNOWN
from pipeline.restore import restore_text


@pytest.mark.parametrize(
    "label",
    [
        *("[PERSON_1]", r"\[PERSON\_1\]", r"[PERSON\_1]", "{{PERSON_1}}", "{{ PERSON_1 }}", "{PERSON_1}", "<PERSON_1>"),
        *(r"\<PERSON\_1\>", "&lt;PERSON_1&gt;", "PERSON_1", r"PERSON\_1", "[person_1]", "Person_1", "[PERSON 1]"),
        *("[PERSON-1]", "[PERSON1]", "[ PERSON_01 ]", "【PERSON_1】"),
    ],
)
def test_a_damaged_label_is_restored(label, vault):
    result = restore_text(f"Автор: {label}.", vault)
    assert (result.text, result.restored, result.unknown) == ("Автор: Анна Ветрова.", 1, 0)


@pytest.mark.parametrize(
    "phone",
    [
        *("+7 000 000-00-01", "+7 (000) 000-00-01", "8 (000) 000 00 01", "+70000000001", "80000000001"),
        *("+7-000-000-00-01", "+7\u00a0000\u00a0000\u201100\u201101", "(000) 000-00-01", "+7.000.000.00.01"),
    ],
)
def test_a_fake_phone_is_matched_by_its_digits(phone, vault):
    assert restore_text(f"тел. {phone} 25 мая", vault).text == "тел. +7 900 555-01-43 25 мая"


@pytest.mark.parametrize(
    "label", ["[PERSON_12]", "PERSON_10", "{{ORG_9}}", "[CLIENT_1]", "+7 000 000-00-11", "user11@example.com"]
)
def test_an_invented_label_is_counted_and_names_nobody(label, vault):
    result = restore_text(f"{label}, [INN_1]", vault)
    assert (result.text, result.restored, result.unknown) == (f"{UNKNOWN}, 0274062111", 1, 1)


@pytest.mark.parametrize(
    "text",
    [
        *("MY_PERSON_1", "PERSON_1_2", "PERSON_1a", "SALESPERSON_1", "url_1 = 5", "STEP_1", "<h1>", "[person 7]"),
        *("7 000 000 001 руб.", "70 000 000 001", "80000000000", "40702800000000012345", "+7 900 000-00-01"),
        *("superuser1@example.com", "user1@example.com.ru", "[лицо] и [фрагмент скрыт]", "", "a\r\nb\r\n"),
    ],
)
def test_the_answers_own_text_stays(text, vault):
    result = restore_text(text, vault)
    assert (result.text, result.restored, result.unknown) == (text, 0, 0)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("**[PERSON_1]**, _PERSON_2_", "**Анна Ветрова**, _Олег Рябинин_"),
        ("[[PERSON_1]](mailto:User1@example.com)", "[Анна Ветрова](mailto:vetrova@example.org)"),
        ("[PERSON_1](https://example.org)", "[Анна Ветрова](https://example.org)"),
        ("[PERSON_1, PERSON_2]", "[Анна Ветрова, Олег Рябинин]"),
        ("Кадры/PERSON_1.pdf.md", "Кадры/Анна Ветрова.pdf.md"),
        ("[INN_1][INN_1]", "02740621110274062111"),
    ],
)
def test_markup_round_a_label_stays(answer, expected, vault):
    assert restore_text(answer, vault).text == expected


def test_a_templates_own_field_stays_but_a_reserved_label_names_nobody(vault):
    vault.reserve([("FIELD", 1), ("PERSON", 9)])
    assert restore_text("[FIELD_1] [PERSON_9]", vault).text == f"[FIELD_1] {UNKNOWN}"


def test_the_result_does_not_show_values_in_its_repr(vault):
    assert "Ветрова" not in repr(restore_text("[PERSON_1]", vault))
