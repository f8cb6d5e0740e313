"""A correction changes only what it names, and its undo gives back the old bytes."""

import json

import pytest

from tests.folders.texts import (
    ANNA,
    ARTICLES,
    BARE_PASSPORT,
    BOUNDLESS,
    CALL,
    CHAPEL,
    DOUBT,
    DOUBTFUL,
    GLEB,
    ORDER,
    PASSPORT,
    PLAIN,
)


def test_hiding_a_word_leaves_columns_of_article_numbers_alone(site):
    site.put("stock.csv", ARTICLES)
    site.run()
    before = site.published()["stock.csv.md"]
    assert "7707083893" in before
    site.call("quarantine", "hide", "гайка")
    assert site.published()["stock.csv.md"] == before.replace("гайка", "[PERSON_1]")
    site.call("quarantine", "undo", "гайка")
    assert site.published()["stock.csv.md"] == before
    for number in ("4471", "4517309812"):
        site.call("quarantine", "hide", number)
        assert number not in site.published()["stock.csv.md"]
        site.call("quarantine", "undo", number)
        assert site.published()["stock.csv.md"] == before


@pytest.mark.parametrize("words", ["Анна Сергеевна Ветлицкая", "PERSON_1", "Ветлицкая", "Анна", "+7 912 345-67-81"])
def test_undoing_an_allow_gives_back_the_labels_the_names_and_a_merge(site, words):
    site.put("Анна Ветлицкая.txt", ANNA)
    site.put("в/Ветлицкая Анна.txt", ANNA + PLAIN)
    site.put("в/Анна Ветлицкая.txt", ANNA + PLAIN * 9)
    site.put("в/girl.txt", "Отчёт сдала Анна Сергеевна Куренкова.\n")
    site.put("в/lone.txt", "в папке ветлицкой лежит план, заказ № 9123456781\n")
    site.run()
    (maiden,) = site.call("vault", "find", "Анна Сергеевна Куренкова", "--json").lines
    site.call("vault", "merge", "PERSON_1", maiden["label"])
    before = site.published()
    site.call("quarantine", "allow", words)
    assert site.published() != before
    (phrase,) = json.loads(site.call("quarantine", "corrections", "--json").out)["never_hide"]
    assert site.call("quarantine", "undo", phrase).code == 0
    assert site.published() == before
    assert site.problems() == set()


def test_what_an_allowed_value_had_spread_returns_though_its_source_is_gone(site):
    source = site.put("a.txt", PASSPORT)
    site.put("b.txt", BARE_PASSPORT)
    site.run()
    source.unlink()
    site.run()
    before = site.published()
    site.call("quarantine", "allow", "45 17 309812")
    assert site.published() == {"b.txt.md": BARE_PASSPORT}
    site.call("quarantine", "undo", "45 17 309812")
    assert site.published() == before


@pytest.mark.parametrize("taught_again", [False, True])
def test_what_a_correction_taught_is_unlearned_unless_a_new_file_taught_it_too(site, taught_again):
    """Once a part of the account is allowed, the rest of it is a phone, which spreads."""
    site.put("a.txt", "Счёт 40817 8109 8 912 345 67 80 открыт.\n")
    site.put("b.txt", ORDER)
    site.run()
    before = site.published()
    assert before["b.txt.md"] == ORDER
    site.call("quarantine", "allow", "40817 8109")
    assert site.published()["b.txt.md"] != ORDER
    if taught_again:
        call = site.put("call.txt", CALL)
        site.run()
        call.unlink()
        site.run()
    site.call("quarantine", "undo", "40817 8109")
    assert (site.published() == before) != taught_again


def test_an_undo_brings_back_the_correction_that_was_replaced(site):
    site.put("a.txt", CHAPEL)
    site.run()
    states = [site.published()]
    for action in ("hide", "allow", "hide"):
        site.call("quarantine", action, "капелла")
        states.append(site.published())
    assert states[0] == states[2] != states[1] == states[3]
    for earlier in reversed(states[:-1]):
        site.call("quarantine", "undo", "капелла")
        assert site.published() == earlier
    assert site.call("quarantine", "undo", "капелла").code == 2


@pytest.mark.usefixtures("silent_model")
def test_an_opaque_name_comes_back_with_its_number(site):
    site.put(f"{BOUNDLESS}/{BOUNDLESS}.txt", GLEB)
    site.put("doubt.txt", DOUBT)
    site.run()
    before = site.published()
    site.call("quarantine", "allow", DOUBTFUL)
    assert f"{BOUNDLESS}/{BOUNDLESS}.txt.md" in site.published()
    site.call("quarantine", "undo", DOUBTFUL)
    assert site.published() == before


@pytest.mark.parametrize(("phrase", "line"), [("план", "Всё идёт по плану."), ("новый склад", "На новом складе тихо.")])
def test_only_the_files_that_have_the_words_are_rebuilt(site, phrase, line):
    site.put("has.txt", line)
    site.put("alike.txt", "Плата за плитку и планёрку внесена, складной стол новее.\n")
    site.put("half.txt", "Склад закрыт.\n")
    site.put("person.txt", "Акт подписал Глеб Олегович Платонов.\n")
    site.run()
    for action in ("hide", "undo", "allow", "undo"):
        assert site.call("quarantine", action, phrase, "--json").rebuilt == {"has.txt"}
