"""RED, its vault or its ledger is lost, or put back from a backup."""

import json
import shutil
import sys

import pytest

from pipeline.folders import green
from tests.conftest import files_in
from tests.extractors import samples
from tests.folders.texts import ANNA, BARE_PASSPORT, BROKEN_PDF, CHAPEL, DOUBT, GLEB, PASSPORT, PLAIN, ZOYA


def back_up(site):
    """Returns the ways to come back to now."""
    backup = shutil.copytree(site.red, site.folder / "backup")

    def restore(what):
        if what == "red":
            shutil.rmtree(site.red)
            shutil.copytree(backup, site.red)
            return
        shutil.copy(backup / ".pii-mask" / "vault.sqlite", site.state("vault.sqlite"))
        if what == "vault without ledger":
            site.state("ledger.sqlite").unlink()

    return restore


RESTORES = pytest.mark.parametrize("what", ["red", "vault", "vault without ledger"])


@RESTORES
def test_no_number_that_green_shows_is_given_again(site, what):
    site.put("a.txt", ANNA)
    site.run()
    restore = back_up(site)
    site.put("z.txt", GLEB + "Телефон: +7 912 345-67-82, почта gleb@example.org\n")
    site.run()
    restore(what)
    site.put("b.txt", ZOYA + "Телефон: +7 912 345-67-83, почта zoya@example.org\n")
    assert "older than GREEN" in site.run().err
    assert (
        site.published()["b.txt.md"]
        == "Акт подписала [PERSON_3].\nТелефон: +7 000 000-00-03, почта user2@example.com\n"
    )
    assert site.run().err == ""


@pytest.mark.parametrize(("name", "content"), [("z.docx", samples.build_docx()), ("Глеб Олегович Тарханов.txt", PLAIN)])
def test_a_label_in_an_office_file_or_only_in_a_name_is_evidence_too(site, name, content):
    site.run()
    restore = back_up(site)
    site.put(name, content)
    assert site.run("--format", "native").lines[0]["counts"]["PERSON"]
    restore("red")
    site.put("b.txt", ZOYA)
    site.run()
    assert "[PERSON_1]" not in (site.green / "b.txt.md").read_text("utf-8")


def test_a_huge_number_in_somebodys_file_does_not_move_the_count(site):
    site.put("template.md", "[PERSON_999999999] и [PERSON_1]", site.green)
    site.put("a.txt", GLEB)
    site.run()
    assert site.published()["a.txt.md"] == "Акт подписал [PERSON_2].\n"


@RESTORES
def test_a_restore_from_before_a_hide_warns_before_anything_is_published(site, what, monkeypatch):
    site.put("a.txt", CHAPEL)
    site.run()
    restore = back_up(site)
    site.call("quarantine", "hide", "капелла")
    restore(what)
    put = green.put
    monkeypatch.setattr(green, "put", lambda *args: print("publishing", file=sys.stderr) or put(*args))
    before, _, _ = site.run().err.partition("publishing")
    assert "warning" in before
    assert "correct" in before
    assert ("капелл" in site.published()["a.txt.md"]) == (what == "red"), "only all of RED takes its memory along"


def test_an_older_vault_does_not_bring_back_an_allow_that_was_undone(site):
    site.put("a.txt", GLEB)
    site.run()
    before = site.published()
    site.call("quarantine", "allow", "Глеб Олегович Тарханов")
    restore = back_up(site)
    site.call("quarantine", "undo", "Глеб Олегович Тарханов")
    restore("vault")
    assert "never-hidden ones dropped: 1" in site.run().err
    assert site.published() == before


def test_a_lost_ledger_is_made_again_with_archives_flags_names_and_releases(site):
    site.put("order.txt", BARE_PASSPORT)
    site.put("doubt.txt", DOUBT)
    site.put("gone.txt", GLEB)
    site.put("gone.pdf", BROKEN_PDF)
    site.put("order.txt", BARE_PASSPORT + ANNA, site.folder / "archive")
    site.run()
    site.run(site.folder / "archive", "--types", "PASSPORT")
    site.call("quarantine", "release", "doubt.txt")
    before = site.published()
    for path in (site.state("ledger.sqlite"), site.red / "gone.txt", site.red / "gone.pdf"):
        path.unlink()
    site.put("passport.txt", PASSPORT)
    assert site.run().code == 0
    expected = {name: text.replace("4517309812", "[PASSPORT_1]") for name, text in before.items() if "gone" not in name}
    assert site.published() == expected | {"passport.txt.md": "Предъявлен паспорт [PASSPORT_1].\n"}
    assert (site.problems(), site.notes()) == (set(), "")


def test_with_no_record_at_all_our_old_copies_are_known_by_their_likeness(site):
    site.put("order.txt", BARE_PASSPORT)
    site.put("Глеб Олегович Тарханов.txt", GLEB)
    site.run()
    shutil.rmtree(site.red / ".pii-mask")
    site.put("passport.txt", PASSPORT)
    site.put("passport.txt.md", "Заметка о том, что [PERSON_1] предъявит паспорт.", site.green)
    site.run()
    assert sorted(site.published()) == ["PERSON_2.txt.md", "order.txt.md", "passport (2).txt.md", "passport.txt.md"]
    assert "4517309812" not in str(site.published())
    assert site.published()["passport.txt.md"].startswith("Заметка")


def test_an_older_ledger_leaves_no_copy_behind(site):
    site.put("a.txt", PLAIN)
    site.run()
    shutil.copy(site.state("ledger.sqlite"), older := site.folder / "ledger")
    site.put("order.txt", BARE_PASSPORT, site.folder / "archive")
    site.run(site.folder / "archive")
    shutil.copy(older, site.state("ledger.sqlite"))
    site.put("passport.txt", PASSPORT)
    site.run()
    assert "4517309812" not in str(site.published())
    assert (len(site.published()), site.problems()) == (3, set())


@pytest.mark.parametrize(("content", "advice"), [("{", "delete it"), (json.dumps({"version": 99}), "upgrade")])
def test_a_memory_that_cannot_be_read_stops_the_run(site, content, advice):
    site.put("a.txt", ANNA)
    site.run()
    before = files_in(site.green)
    site.state("memory.json").write_text(content)
    done = site.run()
    assert (done.code, advice in done.err, files_in(site.green)) == (1, True, before)
