import pytest

from extractors.pdf import read_pdf
from tests.extractors.pdfs import HEIGHT, PROSE, Pdf, table_pdf, wrap
from tests.extractors.reading import paragraphs, tables

HEADER = ["№", "ФИО", "Счёт", "УИД", "Почта"]
NAMES = ["ПРЕОБРАЖЕНСКАЯ АГЛАЯ КОНСТАНТИНОВНА", "Ястребцов Ян Святославович", "ШЕЛЕПОВ-ТУЧКОВ РОСТИСЛАВ ИЛЬИЧ"]


def register(count):
    rows = [
        [str(n), NAMES[n % 3], f"40817810{n:012}", f"{n:08x}-77fe-1bcd-9a01-00aa11bb22cc-4", f"person{n}@mail.example"]
        for n in range(1, count + 1)
    ]
    return [HEADER, *rows]


@pytest.mark.parametrize("width", [50, 58, 66, 74, 90, 130])
def test_values_broken_in_narrow_cells_are_whole(width):
    rows = register(3)
    assert tables(read_pdf(table_pdf(rows, [30, width, width, width, width]))) == [rows]


@pytest.mark.parametrize("repeated_header", [0, 1])
@pytest.mark.parametrize("split_rows", [0, 1])
def test_table_over_pages_is_one_table(repeated_header, split_rows):
    rows = register(50)
    data = table_pdf(
        rows, [30, 80, 80, 80, 80], repeatRows=repeated_header, splitInRow=split_rows, splitByRow=not split_rows
    )
    (table,) = read_pdf(data).blocks
    assert (table.rows, table.has_header) == (rows, True)


def ruled(pdf, rows, top):
    pdf.canvas.grid([55, 95, 245, 345], [HEIGHT - top - 15 * step for step in range(len(rows) + 1)])
    return pdf.rows(rows, [60, 100, 250], y=top + 11)


@pytest.mark.parametrize(
    ("next_row", "ending"),
    [
        (["", "Львович", ""], [["2", "Ястребцов Мирон Львович", "20,00"]]),
        (["", "Итого", "30,00"], [["2", "Ястребцов Мирон", "20,00"], ["", "Итого", "30,00"]]),
        (["3", "Шелепов Ян", ""], [["2", "Ястребцов Мирон", "20,00"], ["3", "Шелепов Ян", ""]]),
    ],
)
def test_only_half_a_row_is_joined_to_the_row_before(next_row, ending):
    start = [["№", "ФИО", "Сумма"], ["1", "Тучкова Аглая", "10,00"]]
    pdf = ruled(Pdf(), [*start, ["2", "Ястребцов Мирон", "20,00"]], 700).page()
    assert tables(read_pdf(ruled(pdf, [start[0], next_row], 60).save())) == [start + ending]


def test_merged_cells_and_a_header_of_two_rows():
    rows = [["№", "Работник", ""], ["", "Фамилия", "Имя"], ["1", "Тучкова", "Аглая"], ["Всего один", "", ""]]
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (0, 3), (2, 3))]
    assert tables(read_pdf(table_pdf(rows, [30, 100, 100], spans))) == [
        [["№", "Работник Фамилия", "Работник Имя"], *rows[2:]]
    ]


def test_wrapped_cells_of_a_table_without_rules_stay_together():
    rows = [["№", "ФИО", "Город"], ["1", "Тучкова Аглая Северьяновна", "Вышний Волочёк"], ["2", "Шелепов Ян", "Тверь"]]
    assert tables(read_pdf(table_pdf(rows, [30, 90, 70], ruled=False))) == [rows]


def test_ruled_header_belongs_to_the_unruled_rows_under_it():
    rows = [["№", "ФИО", "Сумма"], ["1", "Тучкова Аглая", "10,00"], ["2", "Шелепов Ян", "20,00"]]
    assert tables(read_pdf(ruled(Pdf(), rows[:1], 150).rows(rows[1:], [60, 100, 250], y=180).save())) == [rows]


def test_text_round_a_table_keeps_its_order():
    pdf = ruled(Pdf().text("После", y=300).text("До"), [["№", "ФИО", "Сумма"], ["1", "Тучкова", "10,00"]], 150)
    assert [getattr(block, "text", "table") for block in read_pdf(pdf.save()).blocks] == ["До", "table", "После"]


def test_frame_round_a_page_is_no_table():
    pdf = Pdf().text("\n".join(wrap(PROSE)))
    pdf.canvas.rect(40, 40, 520, 760)
    assert paragraphs(read_pdf(pdf.save())) == [PROSE]


def test_boxes_for_single_characters_make_a_word():
    pdf = Pdf().rows(["ТУЧКОВА"], range(64, 190, 18))
    pdf.canvas.grid(list(range(60, 190, 18)), [HEIGHT - 86, HEIGHT - 105])
    assert paragraphs(read_pdf(pdf.save())) == ["ТУЧКОВА"]
