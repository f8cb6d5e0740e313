"""A correction changes only what it names, and its undo gives back the old bytes."""

ARTICLES = "Товар;Артикул;Количество\nболт;7707083893;12\nгайка;89123456780;4471\nшайба;4517309812;7\n"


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
