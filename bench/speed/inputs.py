"""The inputs of the speed bench. All are seeded, and everyone in them is invented."""

from __future__ import annotations

import json
import random
from collections.abc import Sequence
from pathlib import Path

import font_roboto
import openpyxl
from reportlab.lib import colors
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import LongTable, Paragraph, SimpleDocTemplate

from bench.marked import load_samples
from pipeline.detect.finding import Entity
from pipeline.vault.store import Vault

_SYLLABLES = [consonant + vowel for consonant in "бвгдзклмнпрстхчш" for vowel in "аеиоу"]
_MEN = ["Глеб", "Олег", "Тимур", "Павел", "Игорь", "Рустам", "Антон", "Денис", "Марат", "Борис", "Степан", "Юрий"]
_WOMEN = ["Анна", "Ксения", "Дарья", "Лейсан", "Ольга", "Нина", "Алла", "Зоя", "Инна", "Полина", "Жанна", "Элла"]
_FATHERS = ["Иванов", "Петров", "Олегов", "Сергеев", "Маратов", "Борисов", "Андреев", "Львов", "Юрьев", "Денисов"]
_GOODS = ["Бумага А4", "Картридж", "Стол офисный", "Кабель силовой", "Лампа", "Перчатки", "Краска белая", "Сверло"]
_CITIES = ["Пермь", "Тула", "Омск", "Казань", "Самара", "Курск"]


def read_texts(corpus: Path | None) -> list[str]:
    """The `text` of each line of a JSON Lines file, or else the bench's own documents, several times over."""
    if corpus:
        return [json.loads(line)["text"] for line in corpus.read_text("utf-8").split("\n") if line]
    folders = sorted((Path(__file__).parent.parent / "trades").iterdir())
    samples = [sample for folder in folders for sample in load_samples(folder)]
    return [sample.text for sample in samples if sample.path.endswith((".txt", ".md"))] * 10


def write_archive(folder: Path, texts: Sequence[str], copies: int = 1) -> None:
    """A last line makes each file's content its own."""
    for copy in range(copies):
        (folder / f"{copy:02}").mkdir(parents=True)
        for number, text in enumerate(texts):
            (folder / f"{copy:02}" / f"{number:04}.txt").write_text(f"{text}\n\n{copy}/{number}\n", "utf-8")


def write_register(path: Path, people: int = 1500) -> None:
    """A ruled table, with names in capitals that wrap inside their cells."""
    chance = random.Random(1)
    pdfmetrics.registerFont(TTFont("Roboto", font_roboto.font_files["Roboto"]))
    style = ParagraphStyle("cell", fontName="Roboto", fontSize=8, leading=9)
    rows = [["№", "ФИО", "Дата рождения", "Телефон", "ИНН", "Город", "Сумма"]]
    for number in range(1, people + 1):
        born = f"{chance.randint(1, 28):02}.{chance.randint(1, 12):02}.{chance.randint(1950, 2004)}"
        personal = [_person(chance).upper(), born, _phone(chance), str(chance.randrange(10**11, 10**12))]
        rows.append([str(number), *personal, chance.choice(_CITIES), f"{chance.uniform(100, 90_000):.2f}"])
    cells = [[Paragraph(text, style) for text in row] for row in rows]
    table = LongTable(cells, colWidths=[32, 92, 62, 82, 72, 50, 52], rowHeights=32.5, repeatRows=1)
    table.setStyle([("GRID", (0, 0), (-1, -1), 0.5, colors.black)])
    SimpleDocTemplate(str(path), invariant=True).build([table])


def write_ledger(path: Path, rows: int = 100_000) -> None:
    """Ten columns. Three are personal, and nearly every value in those is different."""
    chance = random.Random(2)
    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    sheet.append(["№", "Дата", "ФИО", "Телефон", "E-mail", "Город", "Товар", "Кол-во", "Цена", "Сумма"])
    for number in range(1, rows + 1):
        count, price = chance.randint(1, 40), round(chance.uniform(10, 9000), 2)
        date = f"{chance.randint(1, 28):02}.{chance.randint(1, 12):02}.2026"
        personal = [_person(chance), _phone(chance), f"client{chance.randrange(10**7)}@example.org"]
        goods = [chance.choice(_CITIES), chance.choice(_GOODS), count, price, round(count * price, 2)]
        sheet.append([number, date, *personal, *goods])
    workbook.save(path)


def fill_vault(path: Path, values: int) -> None:
    """Half people and half phones, each with its key and the term that it spreads by."""
    chance = random.Random(3)
    vault = Vault(path)
    with vault.transaction():
        for type in ("PERSON", "PHONE"):
            numbered = [(n, _entity(type, n, chance)) for n in vault.free_numbers(type, values // 2)]
            vault.store(numbered)
            vault.link((type, entity.key, n) for n, entity in numbered)
            vault.teach((entity.terms[0], type, n) for n, entity in numbered)
    vault.close()


def _entity(type: str, n: int, chance: random.Random) -> Entity:
    if type == "PHONE":
        return Entity(type, f"7901{n:07}", f"+7901{n:07}", (f"n901{n:07}",))
    surname = "".join(chance.choices(_SYLLABLES, k=4)) + "нов"
    return Entity(type, f"{surname}|глеб|", f"{surname.title()} Глеб", (f"s{surname}",), "SF", "m")


def _person(chance: random.Random) -> str:
    """From 19,200 surnames, about as many as a town's register holds."""
    surname = "".join(chance.choices(_SYLLABLES, k=2)).title() + chance.choice(("нов", "шин", "рев"))
    if chance.random() < 0.5:
        return f"{surname} {chance.choice(_MEN)} {chance.choice(_FATHERS)}ич"
    return f"{surname}а {chance.choice(_WOMEN)} {chance.choice(_FATHERS)}на"


def _phone(chance: random.Random) -> str:
    digits = f"{chance.randrange(10**9):09}"
    return f"+7 9{digits[:2]} {digits[2:5]}-{digits[5:7]}-{digits[7:]}"
