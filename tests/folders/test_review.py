import json

import pytest

from tests.folders.texts import ANNA, BROKEN_PDF, DOUBT, DOUBTFUL, GLEB, MARKED, PLAIN

pytestmark = pytest.mark.usefixtures("silent_model")


@pytest.fixture
def held(site):
    site.put("docs/doubt.txt", f"{ANNA}\n{DOUBT}")
    site.put("broken.pdf", BROKEN_PDF)
    site.put("plain.txt", PLAIN)
    site.run()
    return site


def actions(site):
    return json.loads(site.call("report", "--all", "--json").out)["actions"]


def test_status_counts_what_is_published_held_and_waiting(held):
    held.put("new.txt", GLEB)
    status = json.loads(held.call("status", "--json").out)
    assert [status[key] for key in ("green", "partial", "quarantined", "waiting", "labels")] == [1, 1, 1, 1, 2]
    assert "waiting\t1" in held.call("status").out


def test_list_and_show_point_at_the_words_in_their_place(held):
    rows = held.call("quarantine", "list", "--json").rows
    assert set(rows) == {"broken.pdf", "docs/doubt.txt"}
    for reference in (rows["docs/doubt.txt"]["id"], "docs/doubt.txt", "doubt.txt", held.red / "docs/doubt.txt"):
        assert f"На листке значится {MARKED} 1 2 3" in held.call("quarantine", "show", reference).out
    assert "save it again" in held.call("quarantine", "show", "broken.pdf").out
    assert held.call("quarantine", "show", "absent.txt").code == 2


def test_a_release_publishes_the_doubts_is_recorded_and_lapses_with_an_edit(held):
    assert held.call("quarantine", "release", "doubt.txt").code == 0
    text = held.published()["docs/doubt.txt.md"]
    assert DOUBTFUL in text
    assert "Ветлицкая" not in text
    assert actions(held) == {"released": 1}
    (held.green / "docs/doubt.txt.md").unlink()
    assert held.run().rows["docs/doubt.txt"]["status"] == "green"
    held.put("docs/doubt.txt", DOUBT)
    assert held.run().rows["docs/doubt.txt"]["status"] == "partial"


def test_what_was_not_read_or_has_changed_cannot_be_released(held):
    held.put("docs/doubt.txt", DOUBT + PLAIN)
    before = held.published()
    for name, why in (("broken.pdf", "only doubts"), ("doubt.txt", "has changed")):
        done = held.call("quarantine", "release", name)
        assert (done.code, why in done.err) == (2, True)
    assert (held.published(), actions(held)) == (before, {})


def test_retry_builds_held_files_again(held):
    held.put("broken.pdf", PLAIN)
    done = held.call("quarantine", "retry", "--json")
    assert {source: row["status"] for source, row in done.rows.items()} == {
        "broken.pdf": "green",
        "docs/doubt.txt": "partial",
    }


@pytest.mark.parametrize(("action", "shown"), [("hide", False), ("allow", True)])
def test_a_correction_settles_a_doubt_and_sticks(held, action, shown):
    done = held.call("quarantine", action, DOUBTFUL, "--json")
    assert (done.code, done.rebuilt) == (0, {"docs/doubt.txt"})
    held.put("later.txt", DOUBT)
    done = held.run()
    assert (done.rebuilt, done.rows["later.txt"]["status"]) == ({"later.txt"}, "green")
    assert [DOUBTFUL in held.published()[name] for name in ("docs/doubt.txt.md", "later.txt.md")] == [shown] * 2
    assert DOUBTFUL in held.call("quarantine", "corrections").out
    assert held.call("quarantine", "undo", DOUBTFUL).code == 3
    assert MARKED in held.notes()


def test_the_marked_words_can_be_copied_to_a_correction(held):
    words = held.call("quarantine", "show", "doubt.txt").out.partition(">>")[2].partition("<<")[0]
    done = held.call("quarantine", "hide", words)
    assert (done.code, "Files rebuilt: 1." in done.out) == (0, True)
    assert words not in held.published()["docs/doubt.txt.md"]


def test_always_hide_reaches_published_files_in_any_case_form(site):
    site.put("a.txt", "Работы по капелле идут.\n")
    site.put("капелла/b.txt", PLAIN)
    site.put("c.txt", GLEB)
    site.run()
    done = site.call("quarantine", "hide", "капелла", "--json")
    assert done.rebuilt == {"a.txt", "капелла/b.txt"}
    assert done.err.count("may already have been sent") == 2
    assert "капелл" not in str(site.published())


def test_a_false_finding_is_retracted_from_the_whole_archive(site):
    site.put("a.txt", "Акт подписал Глеб Олегович Коворкинг.\n")
    site.put("b.txt", "в ящике лежит коворкинг для сборки\n")
    site.put("c.txt", ANNA)
    site.run()
    assert "коворкинг" not in site.published()["b.txt.md"]
    assert site.call("vault", "retract", "PERSON_1", "--json").rebuilt == {"a.txt", "b.txt"}
    site.put("d.txt", "нужен ещё один коворкинг для сборки\n")
    site.run()
    assert all("коворкинг" in site.published()[f"{name}.txt.md"].lower() for name in "abd")
    assert "Коворкинг" in site.unmask("[PERSON_1]")
    assert site.call("verify").code == 0


def test_merged_labels_become_one_and_both_still_restore(site):
    site.put("a.txt", ANNA)
    site.put("Анна Сергеевна Куренкова.txt", "Отчёт сдала Анна Сергеевна Куренкова.\n")
    site.run()
    assert site.call("vault", "merge", "PERSON_1", "[PERSON_2]", "--json").rebuilt == {"Анна Сергеевна Куренкова.txt"}
    site.put("later.txt", "Премия начислена Анне Куренковой.\n")
    site.run()
    assert set(site.published()) == {"a.txt.md", "PERSON_1.txt.md", "later.txt.md"}
    assert all("[PERSON_1]" in text for text in site.published().values())
    assert "Куренкова" in site.unmask("[PERSON_2]")
    assert "(now [PERSON_1])" in site.call("vault", "find", "PERSON_2").out
    for other in ("PERSON_2", "+7 000 000-00-01", "PERSON_9"):
        assert site.call("vault", "merge", "PERSON_1", other).code == 2


def test_a_label_cannot_be_hidden(site):
    site.put("a.txt", ANNA)
    site.run()
    done = site.call("quarantine", "hide", "[PERSON_1]")
    assert (done.code, done.out, "is a label" in done.err) == (2, "", True)
