"""What pii-mask is measured against. Each runs as a process of its own: `baselines.py NAME PATH`."""

import sys
from pathlib import Path


def natasha(folder: Path) -> None:
    from natasha import Doc, NewsEmbedding, NewsNERTagger, Segmenter

    segmenter, tagger = Segmenter(), NewsNERTagger(NewsEmbedding())
    for file in sorted(folder.rglob("*.txt")):
        doc = Doc(file.read_text("utf-8"))
        doc.segment(segmenter)
        doc.tag_ner(tagger)


def pdfminer(file: Path) -> None:
    from pdfminer.high_level import extract_text

    extract_text(file)


def openpyxl(file: Path) -> None:
    from openpyxl import load_workbook

    for sheet in load_workbook(file, read_only=True):
        for _ in sheet.iter_rows(values_only=True):
            pass


if __name__ == "__main__":
    {"natasha": natasha, "pdfminer": pdfminer, "openpyxl": openpyxl}[sys.argv[1]](Path(sys.argv[2]))
