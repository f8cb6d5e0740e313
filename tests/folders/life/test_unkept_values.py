"""Values that the vault may not hold, erased or blocked, stay hidden all the same."""

import pytest

from pipeline.labels import UNKNOWN
from tests.folders.texts import ANNA, BARE_PASSPORT, CHAPEL, GLEB, PASSPORT, PLAIN

CARD = "Карта 4276 3800 5555 1234 выпущена.\n"


@pytest.mark.parametrize("policy", ["always_hide: [чепуха]", "mode: partial", "mode: remove"])
@pytest.mark.parametrize(
    ("source", "mention", "label", "trace"),
    [(PASSPORT, BARE_PASSPORT, "PASSPORT_1", "309812"), (ANNA, "в папке ветлицкой лежит план\n", "PERSON_1", "ветлиц")],
)
def test_forgetting_never_makes_green_show_more(site, policy, source, mention, label, trace):
    original = site.put("a.txt", source)
    site.put("b.txt", mention)
    site.run()
    original.unlink()
    assert site.call("vault", "forget", label).code == 0
    assert trace not in site.our_bytes()
    site.put("policy.yaml", policy)
    site.put("c.txt", mention)
    assert site.run().rebuilt == {"b.txt", "c.txt"}
    assert trace not in str(site.published()).lower() + site.unmask(f"[{label}]").lower()


def test_an_erased_number_stays_under_its_label_and_out_of_the_vault_until_it_is_allowed(site):
    original = site.put("a.txt", PASSPORT)
    site.put("b.txt", BARE_PASSPORT)
    site.run()
    original.unlink()
    site.call("vault", "forget", "PASSPORT_1")
    site.call("quarantine", "retry", "b.txt")
    assert site.unmask(site.published()["b.txt.md"]) == BARE_PASSPORT.replace("4517309812", UNKNOWN)
    assert "309812" not in site.our_bytes()
    site.call("quarantine", "allow", "4517309812")
    assert site.published() == {"b.txt.md": BARE_PASSPORT}


def test_a_forgotten_correction_goes_on_hiding_until_it_is_undone(site):
    site.put("a.txt", CHAPEL)
    site.run()
    site.call("quarantine", "hide", "капелла")
    assert site.call("vault", "forget", "капелла", "--json").lines[0]["corrections"] == 1
    assert "капелл" not in site.our_bytes()
    site.put("policy.yaml", "always_hide: [чепуха]")
    site.run()
    assert "капелл" not in str(site.published())
    site.call("quarantine", "undo", "капелла")
    assert site.published() == {"a.txt.md": CHAPEL}


def test_a_blocked_value_is_not_stored(site):
    site.put("policy.yaml", "types: {CARD: block}")
    site.put("a.txt", CARD + GLEB)
    assert site.run().lines[0]["causes"] == ["blocked"]
    assert "5555" not in site.our_bytes()
    assert "CARD" not in site.call("vault", "stats", "--json").lines[0]["labels"]


def test_a_blocked_value_still_holds_the_files_that_show_it_bare(site):
    site.put("policy.yaml", "types: {PASSPORT: block}")
    site.put("b.txt", BARE_PASSPORT)
    site.run()
    original = site.put("a.txt", PASSPORT)
    done = site.run()
    assert (done.rows["b.txt"]["causes"], done.rows["b.txt"]["exposed"], site.published()) == (["blocked"], True, {})
    assert "309812" not in site.our_bytes()
    original.unlink()
    site.put("policy.yaml", "types: {PASSPORT: mask}")
    site.run()
    assert "309812" not in site.published()["b.txt.md"]
    assert site.unmask(site.published()["b.txt.md"]) == BARE_PASSPORT


@pytest.mark.usefixtures("silent_model")
def test_a_code_that_was_blocked_never_restores_to_a_guess(site):
    site.put("policy.yaml", "types: {TG: block}")
    original = site.put("a.txt", "Пишите в телеграм @gleb_tarh77.\n")
    site.run()
    original.unlink()
    site.put("policy.yaml", "types: {TG: mask}")
    site.put("b.txt", "Папка gleb_tarh77 пуста.\n")
    site.run()
    assert site.unmask(site.published()["b.txt.md"]) == f"Папка {UNKNOWN} пуста.\n"


@pytest.mark.parametrize("literal", ["[PERSON_1]", "{{PERSON_1}}", "+7 000 000-00-01"])
def test_a_label_that_stands_as_text_later_in_the_same_run_is_given_to_nobody(site, literal):
    site.put("a.txt", ANNA)
    site.put("z.txt", f"{PLAIN}В шаблоне стоит {literal}.\n")
    site.run()
    restored = site.unmask(site.published()["z.txt.md"])
    assert ("Ветлицк" in restored, "912" in restored) == (False, False)
    assert site.unmask(site.published()["a.txt.md"]) == ANNA
