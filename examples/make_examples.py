"""Rebuild the binary files in examples/inbox. Everyone and everything in them is invented. Needs the `test` extra."""

from pathlib import Path

import docx
import font_roboto
import openpyxl
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph, SimpleDocTemplate

INBOX = Path(__file__).parent / "inbox"


def write_resume() -> None:
    pdfmetrics.registerFont(TTFont("Roboto", font_roboto.font_files["Roboto"]))
    lines = [
        (20, "Тагирова Лейсан Маратовна"),
        (11, "Родилась 9 августа 1991 года. Екатеринбург, ул. Кленовая, д. 14, кв. 73"),
        (11, "+7 900 555-01-64, l.tagirova@example.org, Telegram: @leysan_data"),
        (15, "Опыт работы"),
        (11, "2021 — настоящее время, Уралвектор, ведущий аналитик"),
        (11, "Построила хранилище на PostgreSQL и Airflow, сократила подготовку отчётов с трёх дней до двух часов."),
        (11, "2016 — 2021, Зелёная Миля, аналитик"),
        (11, "Вела отчётность в Power BI для сети из 40 магазинов."),
        (15, "Навыки"),
        (11, "SQL, Python, ClickHouse, английский B2"),
    ]
    story = [
        Paragraph(text, ParagraphStyle("line", fontName="Roboto", fontSize=size, leading=size * 1.3, spaceAfter=12))
        for size, text in lines
    ]
    SimpleDocTemplate(str(INBOX / "Резюме Тагирова.pdf"), invariant=True).build(story)


def write_invoice() -> None:
    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    sheet.title = "Счёт"
    for row in [
        ["Счёт на оплату № 147 от 12.05.2026"],
        [],
        ["Поставщик", "ООО «Севертракт»"],
        ["ИНН", 6600000019],
        ["Расчётный счёт", "40702810900000005511"],
        ["Покупатель", "ИП Бортникова Ксения Олеговна"],
        ["Телефон", 79005550118],
        [],
        ["№", "Товар", "Кол-во", "Цена", "Сумма"],
        [1, "Сканер штрихкодов Honeywell Voyager", 4, 7350, 29400],
        [2, "Принтер этикеток Zebra ZD220", 2, 21990.5, 43981],
        ["", "Итого", "", "", 73381],
        [],
        ["Главный бухгалтер", "Шумских А. П."],
    ]:
        sheet.append(row)
    for column, width in zip("AB", (20, 40), strict=True):
        sheet.column_dimensions[column].width = width
    workbook.save(INBOX / "счёт 147.xlsx")


def write_contract() -> None:
    document = docx.Document()
    document.core_properties.author = "Ксения Бортникова"
    document.add_heading("Договор оказания услуг", 1)
    document.add_paragraph(
        "ООО «Севертракт», именуемое «Заказчик», в лице директора Валиахметова Рустама Ильгизовича, действующего на "
        "основании устава, и Сорока Глеб Андреевич, именуемый «Исполнитель», заключили настоящий договор."
    )
    document.add_heading("Предмет и цена", 2)
    for item in ("Исполнитель проводит инвентаризацию склада до 30 июня 2026 года.", "Цена услуг — 96 000 руб."):
        document.add_paragraph(item, style="List Number")
    document.add_heading("Реквизиты исполнителя", 2)
    requisites = [
        ("Паспорт", "65 14 208731"),
        ("СНИЛС", "112-233-445 95"),
        ("Адрес", "г. Пермь, Сосновый пер., д. 3, кв. 12"),
    ]
    for row, texts in zip(document.add_table(len(requisites), 2).rows, requisites, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(str(INBOX / "договор Сорока.docx"))


if __name__ == "__main__":
    write_resume()
    write_invoice()
    write_contract()
