"""RED, GREEN and archives change their places, and the policy changes under an archive."""

import shutil

import pytest

from tests.conftest import files_in
from tests.folders.texts import ANNA, CHAPEL, DOUBT, GLEB, PASSPORT, PLAIN


@pytest.fixture
def chapel(site, monkeypatch):
    site.put("a.txt", CHAPEL)
    site.run()
    (site.folder / "safe").mkdir()
    monkeypatch.chdir(site.folder / "safe")
    site.flags = ["--red", "red"]
    return site


@pytest.mark.parametrize("green_beside", [None, "empty", "another's"])
def test_a_moved_red_corrects_its_real_green(chapel, green_beside):
    chapel.red.rename("red")
    beside = chapel.folder / "safe" / "green"
    if green_beside:
        chapel.put(*((".gitkeep", "") if green_beside == "empty" else ("a.txt.md", PLAIN)), beside)
    others = files_in(beside)
    assert chapel.call("quarantine", "hide", "капелла").code == 0
    chapel.put("b.txt", PLAIN, chapel.folder / "safe" / "red")
    assert "used last time" in chapel.run().err
    assert chapel.published() == {"a.txt.md": "Работы по [PERSON_1] идут.\n", "b.txt.md": PLAIN}
    assert (files_in(beside), beside.exists(), chapel.problems()) == (others, bool(green_beside), set())


def test_the_green_of_a_moved_red_still_takes_no_restored_text(chapel):
    chapel.red.rename("red")
    answer = chapel.put("answer.md", "[PERSON_1]", chapel.folder)
    assert chapel.call("unmask", answer, "-o", chapel.green / "x.md").code == 2


def test_red_and_green_moved_together_need_no_flag(chapel):
    chapel.red.rename("red")
    moved = chapel.green.rename("green")
    assert chapel.call("quarantine", "hide", "капелла").code == 0
    assert ("капелл" in str(moved.joinpath("a.txt.md").read_text("utf-8")), chapel.green.exists()) == (False, False)


@pytest.mark.parametrize("what", ["GREEN moved", "RED copied", "another GREEN named"])
def test_a_correction_that_cannot_reach_green_is_an_error(chapel, what):
    real = chapel.green
    if what == "RED copied":
        shutil.copytree(chapel.red, "red")
    else:
        chapel.red.rename("red")
    if what == "GREEN moved":
        real = chapel.green.rename(chapel.folder / "published")
    flags = ["--green", "green"] if what == "another GREEN named" else []
    for command in (["quarantine", "hide", "капелла"], ["verify"]):
        done = chapel.call(*command, *flags)
        assert (done.code, "--green" in done.err) == (2, True)
    assert not (chapel.folder / "safe" / "green").exists()
    assert chapel.call("quarantine", "hide", "капелла", "--green", real).code == 0
    assert "капелл" not in (real / "a.txt.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("policy", "value"), [("always_hide: [капелла]", "капелл"), ("types: {PASSPORT: block}", "паспорт")]
)
def test_an_archive_follows_todays_policy_and_verify_checks_it(site, policy, value):
    site.put("a.txt", CHAPEL + PASSPORT, site.folder / "archive")
    site.run(site.folder / "archive")
    site.put("policy.yaml", policy)
    assert ("outdated", "a.txt.md") in site.problems()
    assert site.run().rebuilt == {"a.txt"}
    assert (value in str(site.published()), site.problems()) == (False, set())


def test_verify_finds_a_listed_phrase_in_any_file(site):
    site.put("a.txt", ANNA)
    site.put("policy.yaml", "always_hide: [капелла, person]")
    site.run()
    site.put("note.md", CHAPEL, site.green)
    assert site.problems() == {("stray", "note.md"), ("leak", "note.md")}


@pytest.fixture
def archive(site):
    for name, text in {"a.txt": ANNA, "x/b.txt": GLEB, "doubt.txt": DOUBT, "c.txt": PLAIN, "d.txt": CHAPEL}.items():
        site.put(name, text, site.folder / "archive")
    site.run(site.folder / "archive")
    site.call("quarantine", "release", "doubt.txt")
    return site.folder / "archive"


def test_a_moved_archive_is_recognised_with_what_changed_on_the_way(site, archive):
    before = site.published()
    moved = archive.rename(site.folder / "moved")
    assert {kind for kind, _ in site.problems()} == {"orphan"}
    site.put("c.txt", PLAIN * 2, moved)
    (moved / "d.txt").unlink()
    assert site.run(moved).code == 0
    del before["d.txt.md"]
    assert (site.published(), site.problems()) == (before | {"c.txt.md": PLAIN * 2}, set())


def test_a_folder_that_moves_from_an_archive_into_red_leaves_no_duplicate(site, archive):
    before = site.published()
    (archive / "x").rename(site.red / "x")
    site.run()
    site.run(archive)
    assert site.published() == before


def test_an_archive_that_is_away_is_not_dropped_for_one_file_in_common(site, archive):
    archive.rename(site.folder / "unmounted")
    site.put("c.txt", PLAIN)
    site.run()
    assert len(site.published()) == 5


def test_a_command_drops_an_archive_that_is_gone(site, archive):
    site.put("own.txt", PLAIN)
    site.run()
    shutil.rmtree(archive)
    assert site.call("status", "--json").lines[0]["archives"] == {str(archive): 5}
    assert site.call("drop", archive / "x", "--json").lines == [{"dropped": 1}]
    assert site.call("drop", archive).code == 0
    assert (list(site.published()), site.call("drop", site.red).code) == (["own.txt.md"], 2)
    assert "Ветлицкая" in site.unmask("[PERSON_1]")
