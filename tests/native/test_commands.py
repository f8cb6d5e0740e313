"""Native files through `run`, `mask`, `verify` and the quarantine."""

import json

import pytest

from pipeline.cli import main
from tests.conftest import files_in
from tests.extractors.office_files import saved
from tests.native.files import ANNA, BOUNDLESS, all_text, opened, payroll, workbook_of
from tests.native.test_word import contract

NATIVE = ("--format", "native")


def test_a_batch_keeps_formats_and_says_what_was_left_out(site):
    site.put("Ветрова Анна.docx", contract())
    site.put("март.xlsx", payroll())
    site.put("note.txt", f"Сдала {ANNA}.")
    site.put("page.html", f"<html><p>Сдала {ANNA}.</p></html>")
    done = site.run(*NATIVE)
    assert (done.code, done.rows["март.xlsx"]["left_out"]) == (0, ["link", "properties"])
    [docx] = set(files_in(site.green)) - {"март.xlsx", "note.txt", "page.html.md"}
    assert docx.startswith("PERSON_") and docx.endswith(".docx")
    assert (site.call("verify").code, site.run(*NATIVE).rebuilt) == (0, set())
    site.run()
    assert all(name.endswith(".md") for name in files_in(site.green))


def test_a_value_learned_later_leaves_a_formula_too(site):
    site.put("a.xlsx", saved(workbook_of(["Всего", '=COUNTIF(D:D,"Заказ № 9123456780")'])))
    site.run(*NATIVE)
    before = (site.green / "a.xlsx").read_bytes()
    assert "9123456780" in all_text(before)
    site.put("call.txt", "Звоните по тел. +7 912 345-67-80.\n")
    assert site.run(*NATIVE).rows["a.xlsx"]["exposed"]
    assert opened((site.green / "a.xlsx").read_bytes()).active["B1"].value == '=COUNTIF(D:D,"Заказ № +7 000 000-00-01")'
    (site.green / "a.xlsx").write_bytes(before)
    assert "leak" in [problem["kind"] for problem in json.loads(site.call("verify", "--json").out)["problems"]]


@pytest.mark.usefixtures("silent_model")
def test_a_released_doubt_comes_back_in_the_same_format(site):
    site.put("a.xlsx", saved(workbook_of(["Товар", "Заметка"], ["Стол", f"см. {BOUNDLESS}"], ["Стул", "на складе"])))
    assert site.run(*NATIVE).code == 3
    assert BOUNDLESS not in all_text((site.green / "a.xlsx").read_bytes())
    assert site.call("quarantine", "release", "a.xlsx").code == 0
    assert opened((site.green / "a.xlsx").read_bytes()).active["B2"].value == f"см. {BOUNDLESS}"


def test_mask_and_unmask_one_workbook(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.xlsm").write_bytes(payroll())
    assert main(["mask", "a.xlsm", *NATIVE]) == 0
    assert "left out: link, properties" in capsys.readouterr().err
    assert main(["unmask", "a.masked.xlsx", "-o", "back.xlsx"]) == 0
    assert opened((tmp_path / "back.xlsx").read_bytes()).active["A3"].value == ANNA
