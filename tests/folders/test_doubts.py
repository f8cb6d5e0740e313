"""The owner's review of masked doubts."""

import json

import pytest

from pipeline.labels import UNKNOWN
from tests.conftest import files_in
from tests.folders.texts import ANNA, DOUBTFUL, PINNED, PLAIN

pytestmark = pytest.mark.usefixtures("silent_model")

NAME = f"docs/{DOUBTFUL}.txt"
MASKED = {"docs/UID_1.txt.md": PINNED.replace(DOUBTFUL, "[UID_1]"), "plain.txt.md": PLAIN}
SHOWN = {f"{NAME}.md": PINNED, "plain.txt.md": PLAIN}


@pytest.fixture
def doubted(site):
    site.put(NAME, PINNED)
    site.put("plain.txt", PLAIN)
    site.first = site.call("run")
    return site


def test_a_file_with_masked_doubts_is_green_and_they_are_listed(doubted):
    assert (doubted.first.code, doubted.published(), doubted.problems()) == (0, MASKED, set())
    assert "Doubts masked: 2." in doubted.first.out
    assert [(row["status"], row["doubts"]) for row in doubted.run().lines] == [("green", 2), ("green", 0)]
    assert json.loads(doubted.call("status", "--json").out)["doubts"] == 2
    assert "quarantine doubts" in doubted.call("quarantine", "list").out
    listed = doubted.call("quarantine", "doubts", "--json").lines
    assert [(each["source"], each["place"], each["label"]) for each in listed] == [
        (NAME, "line 3", "[UID_1]"),
        (NAME, "file name", "UID_1"),
    ]
    for action in (["doubts"], ["show", NAME]):
        assert f"значится >>{DOUBTFUL}<< и всё" in doubted.call("quarantine", *action).out
    assert doubted.unmask(MASKED["docs/UID_1.txt.md"]) == PINNED
    assert doubted.call("vault", "find", DOUBTFUL.upper(), "--json").lines[0]["outputs"] == ["docs/UID_1.txt.md"]


def test_no_log_holds_a_doubts_words(doubted):
    logs = [data for name, data in files_in(doubted.red / ".pii-mask").items() if name.startswith("audit")]
    assert logs
    assert b"583920174650" not in b"".join([*logs, doubted.first.out.encode(), doubted.first.err.encode()])


@pytest.mark.parametrize("given", [DOUBTFUL, "[UID_1]"])
def test_allow_shows_a_doubt_and_undo_masks_it_as_before(doubted, given):
    assert doubted.call("quarantine", "allow", given, "--json").rebuilt == {NAME}
    assert (doubted.published(), doubted.problems()) == (SHOWN, set())
    assert doubted.unmask("[UID_1]") == DOUBTFUL
    assert doubted.call("quarantine", "undo", given).code == 0
    assert doubted.published() == MASKED


@pytest.mark.parametrize("given", [DOUBTFUL, "UID_1"])
def test_hide_confirms_a_doubt_and_undo_makes_it_a_doubt_again(doubted, given):
    done = doubted.call("quarantine", "hide", given, "--json")
    assert ([row["doubts"] for row in done.lines], done.err, doubted.problems()) == ([0], "", set())
    assert "583920174650" not in str(doubted.published())
    assert doubted.unmask("[UID_1]") == DOUBTFUL
    doubted.call("quarantine", "undo", given)
    assert doubted.published() == MASKED


def test_a_release_shows_masked_doubts_and_adds_to_an_earlier_one(doubted):
    other = DOUBTFUL.replace("5839", "7261")
    doubted.put(NAME, text := f"{PINNED}Ещё значится {other} там.\n")
    doubted.run()
    doubted.call("quarantine", "allow", other)
    assert doubted.call("quarantine", "release", NAME).code == 0
    doubted.call("quarantine", "undo", other)
    assert doubted.published()[f"{NAME}.md"] == text.replace(other, "[UID_2]")
    doubted.call("quarantine", "release", NAME)
    assert doubted.published()[f"{NAME}.md"] == text


@pytest.mark.parametrize("confirmed", [False, True])
def test_forget_erases_a_doubt_from_the_vault_and_the_list(site, confirmed):
    site.put("a.txt", PINNED)
    site.run()
    if confirmed:
        site.call("quarantine", "hide", "UID_1")
    assert site.call("vault", "forget", "UID_1").code == 0
    assert "583920174650" not in site.our_bytes()
    assert (site.unmask("[UID_1]"), site.problems()) == (UNKNOWN, set())


def test_a_doubt_cannot_be_merged(site):
    site.put("a.txt", PINNED + PINNED.replace("5839", "7261") + ANNA)
    site.run()
    done = site.call("vault", "merge", "UID_1", "UID_2")
    assert (done.code, "only a doubt" in done.err) == (2, True)
    assert site.call("quarantine", "hide", "PERSON_1").code == 2


def test_a_masked_doubt_that_is_learned_later_was_never_exposed(site):
    site.put("a.txt", PINNED)
    site.run()
    site.put("b.txt", "ИНН 583920174650\n")
    done = site.run()
    assert (done.rebuilt, done.rows["a.txt"]["exposed"], done.err) == ({"a.txt", "b.txt"}, False, "")
