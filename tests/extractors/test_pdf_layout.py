import random
from itertools import zip_longest

import pytest

from extractors.pdf import read_pdf
from tests.extractors.pdfs import HEIGHT, PROSE, WIDTH, Pdf, text_pdf, wrap
from tests.extractors.reading import paragraphs, published, tables

OTHER = (
    "Второй экземпляр хранится у секретаря комиссии Ростислава Эдуардовича Шелепова, который отвечает за "
    "сохранность архива и выдаёт копии по письменному запросу любой из сторон договора."
)


def read(pdf):
    return paragraphs(read_pdf(pdf.save()))


def test_wrapped_lines_make_paragraphs():
    assert paragraphs(read_pdf(text_pdf(f"{PROSE}\n{OTHER}"))) == [PROSE, OTHER]


def test_short_lines_stay_apart():
    lines = ["Тучкова Аглая Северьяновна", "Ведущий инженер", "tuchkova@mail.example", "Тверь"]
    assert read(Pdf().text("\n".join(lines))) == lines


def test_paragraph_goes_on_over_a_page_past_its_footer():
    first, *rest = wrap(PROSE)
    pdf = Pdf().text(first, y=740).text("Для служебного пользования", y=800).text("Стр. 1 из 2", y=815).page()
    pdf.text("\n".join(rest)).text("Для служебного пользования", y=800).text("Стр. 2 из 2", y=815)
    assert read(pdf) == [PROSE, "Для служебного пользования"]


def test_headings_and_list_items():
    pdf = Pdf().text("Отчёт", size=20).text("Итоги", y=130, font="Bold")
    pdf.text("• первый вывод\n• второй вывод\n2.1. Срок продлён.\nб) иные случаи", y=150)
    assert [(b.style, b.level, b.marker, b.text) for b in read_pdf(pdf.save()).blocks] == [
        ("heading", 1, "", "Отчёт"),
        ("heading", 2, "", "Итоги"),
        ("item", 0, "", "первый вывод"),
        ("item", 0, "", "второй вывод"),
        ("item", 1, "2.1.", "Срок продлён."),
        ("item", 0, "б)", "иные случаи"),
    ]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("передал доку-\nменты", "передал документы"),
        ("подписала Ястреб-\nцова", "подписала Ястребцова"),
        ("подписала Тучкова-\nЯстребцова", "подписала Тучкова-Ястребцова"),
        ("ТУЧКОВА-\nЯСТРЕБЦОВА", "ТУЧКОВА-ЯСТРЕБЦОВА"),
        ("АЛЕКСАН-\nДРОВНА", "АЛЕКСАНДРОВНА"),
        ("опоздал из-\nза пробок", "опоздал из-за пробок"),
        ("УИД 0c1d22ab-77fe-\nabcd-9a01", "УИД 0c1d22ab-77fe-abcd-9a01"),
        ("тел. +7 900 555-\n01-02", "тел. +7 900 555-01-02"),
        ("пишите a.tuchkova-\nwork@mail.example", "пишите a.tuchkova-work@mail.example"),
        ("нужны аудио-\nи видеозаписи", "нужны аудио- и видеозаписи"),
    ],
)
def test_line_end_hyphen(broken, whole):
    assert read(Pdf().text(broken)) == [whole]


@pytest.mark.parametrize("spacing", [2, 5, 12])
def test_letter_spaced_words_are_whole(spacing):
    assert read(Pdf().text("ТУЧКОВА АГЛАЯ", charSpace=spacing)) == ["ТУЧКОВА АГЛАЯ"]


def test_footnote_number_does_not_lengthen_a_phone():
    pdf = Pdf().text("555-01-02")
    assert read(pdf.text("1", 60 + pdf.canvas.stringWidth("555-01-02"), 96, size=7)) == ["555-01-02 1"]


def test_words_typed_with_spaces_are_whole():
    assert read(Pdf().text("Я с т р е б ц о в   М и р о н")) == ["Ястребцов Мирон"]


def test_columns_drawn_line_by_line_are_read_one_after_another():
    pdf = Pdf().text("Заголовок, который идёт над обеими колонками этой страницы", size=15)
    pdf.rows(zip_longest(wrap(PROSE, 220), wrap(OTHER, 220)), [60, 310], y=130)
    assert read(pdf)[1:] == [PROSE, OTHER]


def test_columns_with_different_baselines():
    pdf = Pdf().text("\n".join(wrap(OTHER, 220)), x=310, y=107).text("\n".join(wrap(PROSE, 220)))
    assert read(pdf) == [PROSE, OTHER]


def test_resume_sidebar_is_read_before_the_main_column():
    side = ["#Контакты", "+7 900 555-01-02", "Тверь", "#Языки", "Немецкий"]
    main = ["#Опыт", "Инженер, 2019", "#Учёба", "Колледж связи", "Курсы сварки"]
    assert read(Pdf().rows(zip(side, main, strict=True), [60, 250])) == [line.lstrip("#") for line in side + main]


def test_a_heading_under_side_dates_follows_the_job_beside_them():
    pdf = Pdf().text("Март 2019 —\nМай 2024", size=8).text("Завод «Звено»\nТверь\nТехнолог\nВёл участок литья.", x=180)
    assert published(read_pdf(pdf.text("Образование", y=175).save())).endswith("Вёл участок литья. Образование")


@pytest.mark.parametrize("by_column", [False, True])
@pytest.mark.parametrize(
    "rows",
    [
        [["Фамилия", "Тучкова"], ["Имя", "Аглая"], ["Паспорт", "2800 123456"], ["Должность", "инженер"]],
        [["ФИО", "Телефон", "Сумма"], ["Тучкова Аглая", "555-01-02", "10,00"], ["Шелепов Ян", "555-01-03", "7,50"]],
    ],
)
def test_aligned_table_without_rules_is_read_row_by_row(rows, by_column):
    pdf, xs = Pdf(), [60, 220, 380][: len(rows[0])]
    if by_column:
        for x, column in zip(xs, zip(*rows, strict=True), strict=True):
            pdf.text("\n".join(column), x)
    else:
        pdf.rows(rows, xs)
    assert tables(read_pdf(pdf.save())) == [rows]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_page_drawn_sideways(degrees):
    pdf = Pdf()
    pdf.canvas.translate(WIDTH / 2, HEIGHT / 2)
    pdf.canvas.rotate(degrees)
    assert read(pdf.text("\n".join(wrap(PROSE)), x=-240, y=HEIGHT)) == [PROSE]


def test_watermark_stays_out_of_the_text():
    pdf = Pdf().text("\n".join(wrap(PROSE)))
    pdf.canvas.translate(150, HEIGHT - 160)
    pdf.canvas.rotate(45)
    assert read(pdf.text("КОПИЯ ВЕРНА", x=0, y=HEIGHT, size=24)) == [PROSE, "КОПИЯ ВЕРНА"]


def test_text_inside_a_form_object():
    pdf = Pdf()
    pdf.canvas.beginForm("inner")
    pdf.text("Тучкова\nАглая").canvas.endForm()
    pdf.canvas.translate(20, -200)
    pdf.canvas.doForm("inner")
    pdf.canvas.translate(-20, 200)
    assert read(pdf.text("Выше", y=200)) == ["Выше", "Тучкова", "Аглая"]


@pytest.mark.parametrize("seed", range(40))
def test_no_layout_loses_or_repeats_a_word(seed):
    chance, pdf = random.Random(seed), Pdf()
    words = [f"{chance.choice(['акт', 'Акт'])}{number:03}" for number in range(180)]
    for page in (words[:90], words[90:]):
        spots = chance.sample([(x, y) for x in range(40, 520, 48) for y in range(40, 40 + 15 * (10 + seed), 15)], 90)
        for word, (x, y) in zip(page, sorted(spots, key=lambda spot: spot[seed % 2]), strict=True):
            pdf.text(word, x, y, size=chance.choice([9, 11, 11, 12]))
        for _ in range(seed % 4):
            pdf.canvas.grid(sorted(chance.sample(range(38, 570, 48), 4)), sorted(chance.sample(range(400, 830, 15), 4)))
        pdf.page()
    text = published(read_pdf(pdf.save()))
    assert [word for word in words if word not in text] == []
    # A header cell that spans columns is repeated for each of them.
    assert seed % 4 > 1 or sum(map(text.count, words)) == len(words)
