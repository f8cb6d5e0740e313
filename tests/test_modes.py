import pytest

from pipeline.mask import modes, replace
from pipeline.vault.store import Vault
from tests.conftest import files_in
from tests.masking import masked, outcome_of
from tests.native.files import ANNA, opened, payroll, written

TEXT = "Сдала Ветрова Анна Игоревна, тел. 89005550141, vetrova@example.org, ИНН 500100732259, СНИЛС 112-233-445 95."
PARTIAL = "Сдала Ветрова А., тел. +7 (XXX) XXX-XX-41, v***@example.org, ИНН 50XXXXXXXXXX, СНИЛС [номер]."
REMOVED = "Сдала [лицо], тел. [телефон], [почта], ИНН [номер], СНИЛС [номер]."


@pytest.mark.parametrize(("mode", "expected"), [("partial", PARTIAL), ("remove", REMOVED)])
def test_what_each_mode_leaves(mode, expected):
    assert masked(TEXT, mode=mode) == expected


def test_a_mode_for_each_type():
    text = masked(TEXT, keys={"modes": {"PHONE": "partial", "EMAIL": "remove"}})
    assert text == "Сдала [PERSON_1], тел. +7 (XXX) XXX-XX-41, [почта], ИНН [INN_1], СНИЛС [SNILS_1]."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Передайте Анне Ветровой.", "Передайте Ветрова А."),
        ("Вчера звонила Ветрова, просила счёт.", "Вчера звонила В., просила счёт."),
        ("-----Анна Ветрова-----", "-----Ветрова А.-----"),
        ("Почта: **vetrova@example.org**", "Почта: **v***@example.org**"),
        ("Звоните: +49 30 901820-41", "Звоните: +X (XXX) XXX-XX-41"),
        ("Форма: +7 (XXX) XXX-XX-00, сдала Анна Ветрова", "Форма: +7 (XXX) XXX-XX-00, сдала Ветрова А."),
    ],
)
def test_short_forms_in_their_surroundings(text, expected):
    assert masked(text, mode="partial") == expected


def test_short_forms_in_a_table_and_a_workbook():
    table = masked(f"ФИО;Почта\n{ANNA};vetrova@example.org\n", name="a.csv", mode="partial")
    assert table.endswith("| Ветрова А. | v\\*\\*\\*@example.org |\n")
    sheet = opened(written(payroll(), "a.xlsx", mode="partial")).active
    assert [cell.value for cell in sheet[3]][:3] == ["Ветрова А.", "+7 (XXX) XXX-XX-43", "[дата]"]


def test_a_file_name_keeps_no_short_form():
    assert outcome_of(TEXT, name="Анна Ветрова.md", mode="partial").path == ["PERSON.md"]


@pytest.mark.parametrize(
    ("agreed", "longer"),
    [
        ("Ветрова А.", "Ветрова Анна"),
        ("Ветрова А.", "Ветрова Ан."),
        ("Ветрова А.", "Ветрова А. И."),
        ("Ветрова А.", "Ветрова И."),
        ("+7 (XXX) XXX-XX-41", "+7 (XXX) XXX-01-41"),
        ("+7 (XXX) XXX-XX-41", "+7 (900) XXX-XX-41"),
        ("v***@example.org", "ve***@example.org"),
        ("50XXXXXXXXXX", "5001XXXXXXXX"),
        ("50XXXXXXXXXX", "50XXXXXXXX59"),
    ],
)
def test_the_gate_allows_no_more_than_the_agreed_form(agreed, longer, monkeypatch):
    monkeypatch.setattr(replace, "partial_form", lambda entity: modes.partial_form(entity).replace(agreed, longer))
    outcome = outcome_of(TEXT, mode="partial")
    assert (outcome.status, outcome.holds[0].code) == ("quarantined", "survivor")


def test_a_short_form_is_not_allowed_in_another_mode(monkeypatch):
    monkeypatch.setattr(replace, "neutral_word", lambda type: "Ветрова А.")
    assert outcome_of(TEXT, mode="remove").status == "quarantined"


def test_verify_knows_the_short_forms(site):
    site.put("a.txt", "Отчёт сдала Анна Сергеевна Ветлицкая.")
    site.run("--mode", "partial")
    assert (site.published(), site.call("verify").code) == ({"a.txt.md": "Отчёт сдала Ветлицкая А."}, 0)


def test_a_removed_type_is_not_stored():
    vault = Vault()
    outcome_of(TEXT, vault=vault, keys={"mode": "remove", "modes": {"PERSON": "labels"}})
    assert [entry.label for entry in vault.entries()] == ["[PERSON_1]"]


def test_a_batch_that_removes_stores_no_value(site):
    site.put("a.txt", TEXT)
    site.run("--mode", "remove")
    assert site.published() == {"a.txt.md": REMOVED}
    stored = b"".join(files_in(site.red / ".pii-mask").values())
    assert not [value for value in ("етров", "vetrova", "5550141", "500100732259") if value.encode() in stored]
