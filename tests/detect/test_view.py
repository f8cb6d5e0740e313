import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.language.view import View


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Бор\u00adтни\u200bкова", "Бортникова"),
        ("Бортни-\n  кова", "Бортникова"),
        ("Тучина-\nВольская", "Тучина-Вольская"),
        ("Алёна\u00a0Cоколова", "Алена Соколова"),
        ("Андреи\u0306", "Андрей"),
        ("gleb\\_soroka", "gleb_soroka"),
        ("%D0%93%D0%BB%D0%B5%D0%B1", "Глеб"),
        ("&#1043;\\u043bеб", "Глеб"),
        ("９００", "900"),
    ],
)
def test_a_stretch_of_the_view_leads_back_to_the_original(written, read):
    text = f"до\u00ad {written} после"
    view = View(text)
    assert view.text == f"до {read} после"
    assert text[slice(*view.span(3, 3 + len(read)))] == written


@settings(derandomize=True, max_examples=300, database=None)
@given(
    st.lists(
        st.sampled_from(["а", "Б", "c", "-", "\n", "\r\n", " ", "\u00ad", "\u0306", "\\_", "%40", "&nbsp;", "ﬁ", "İ"])
    )
)
def test_offsets_stay_in_order_and_in_bounds(pieces):
    text = "".join(pieces)
    view = View(text)
    spans = [view.span(index, index + 1) for index in range(len(view.text))]
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert len(view.text.lower()) == len(view.text)
