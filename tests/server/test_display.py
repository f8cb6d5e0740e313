import re

from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.activity.log import CAUSES
from pipeline.server import display
from pipeline.server.rendering import messages
from presets.policy import PRESETS, TYPES


def plain(pieces):
    return "".join(text for text, _ in pieces)


def test_a_table_is_cut_into_cells():
    first, last = display.with_labels("До\n\n| a | b |\n|---|--:|\n| [ORG_1] x\\|y | c<br>d |\n\nПосле")
    assert (plain(first.prose), plain(last.prose)) == ("До\n\n", "После")
    assert [[plain(cell).strip() for cell in row] for row in (first.header, *first.rows)] == [
        ["a", "b"],
        ["[ORG_1] x|y", "c\nd"],
    ]
    assert ("[ORG_1]", "ORG") in first.rows[0][0]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(["| h |\n|-|\n", "| c |\n", "|", "\\", "\n", " ", "a", "[INN_1]", "\\[ORG\\_2\\]"])))
def test_every_letter_that_would_be_copied_is_drawn(parts):
    text, drawn = "".join(parts), ""
    for prose, header, rows in display.with_labels(text):
        drawn += plain(prose) + "".join(plain(cell) for row in (header, *rows) for cell in row)
    assert re.findall(r"\w", drawn) == re.findall(r"\w", text)


def test_both_languages_have_every_message():
    def keys(table):
        return {key: keys(value) if isinstance(value, dict) else value.count("{}") for key, value in table.items()}

    russian, english = messages("ru"), messages("en")
    in_english_already = {"holds": {}, "places": {}}
    assert keys(russian | in_english_already) == keys(english | in_english_already)
    assert russian["holds"].keys() >= CAUSES.keys() - {"other"}
    assert russian["types"].keys() >= set(TYPES)
    assert russian["presets"].keys() >= set(PRESETS)
