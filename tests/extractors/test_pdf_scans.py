import re

import pytest
from PIL import Image

from extractors.causes import Cause, Unreadable
from extractors.pdf import read_pdf
from tests.extractors.pdfs import PROSE, Pdf, needs_ocr, scan_of, text_pdf, wrap
from tests.extractors.reading import gaps_at, paragraphs, published

LINES = "\n".join(wrap(PROSE))
LOOK_ALIKES = "HacToqWuM nogTBep>KgaeM, 4To Arnaq CeBepbqHoBHa Ty4KoBa nepegana KoMnneKT goKyMeHToB 3aKa34uKy"


@pytest.fixture(scope="module")
def scan():
    return scan_of(text_pdf(PROSE))


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def after_cover():
    return Pdf().text("Обложка", font="Bold").page()


def remapped(change):
    """A page that looks right, with a font that says its Russian letters are something else."""
    data = Pdf(pageCompression=0).text(LINES).save()
    return re.sub(rb"> <(04[0-9A-F]{2})>", lambda match: b"> <%04X>" % change(int(match[1], 16)), data)


SCRAMBLED = {
    "latin cipher": lambda code: code - 0x3D6,
    "russian cipher": lambda code: 0x430 + (code + 7) % 32,
    "phonetic cipher": lambda code: 0x240 + code % 64,
    "private use": lambda code: 0xF000 + code % 256,
    "low byte": lambda code: code % 256,
}


@pytest.mark.parametrize("change", SCRAMBLED.values(), ids=SCRAMBLED)
def test_scrambled_font_is_never_taken_for_text(change, no_tesseract):
    with pytest.raises(Unreadable) as refusal:
        read_pdf(remapped(change))
    assert refusal.value.cause is Cause.NEEDS_OCR


def test_font_with_no_unicode_map_is_never_taken_for_text(no_tesseract):
    with pytest.raises(Unreadable) as refusal:
        read_pdf(Pdf(pageCompression=0).text(LINES).save().replace(b"/ToUnicode", b"/NoUnicode"))
    assert refusal.value.cause is Cause.NEEDS_OCR


@needs_ocr
def test_scrambled_font_is_read_from_its_picture():
    assert paragraphs(read_pdf(remapped(SCRAMBLED["latin cipher"]))) == [PROSE]


def test_windows_1251_taken_for_latin_1_is_repaired(no_tesseract):
    assert paragraphs(read_pdf(remapped(lambda code: chr(code).encode("cp1251")[0]))) == [PROSE]


@pytest.mark.parametrize(
    "text",
    [
        "PostgreSQL, MySQL, GraphQL, MongoDB, RabbitMQ, nginx, systemd, gRPC, JavaScript, Python, Docker",
        "The parties shall strictly comply with this contract, which brings rights and lengthy terms.",
        "Größere Änderungen müssen schriftlich bestätigt werden. Société Générale a été créée à Paris.",
        "Цей договір набирає чинності після підписання обома сторонами і діє протягом одного року їхньої праці.",
        "0c1d22ab-77fe-1bcd 9fe1bcdd-00aa-4bfc https://site.example/a?b=c&d=e a_b@mail.example 10:20:30",
    ],
)
def test_unusual_but_sound_text_is_trusted(text, no_tesseract):
    assert published(read_pdf(text_pdf(text))) == text


def test_scan_without_tesseract_is_a_gap(scan, no_tesseract):
    document = read_pdf(after_cover().picture(scan).save())
    assert (published(document), gaps_at(document)) == ("Обложка", [(Cause.NEEDS_OCR, "page 2")])


def test_stamp_on_a_scan_does_not_pass_for_the_page(scan, no_tesseract):
    document = read_pdf(Pdf().picture(scan).text("Копия верна", y=700).save())
    assert (published(document), gaps_at(document)) == ("Копия верна", [(Cause.NEEDS_OCR, "page 1")])


def test_sound_ocr_layer_is_the_text_of_the_page(scan, no_tesseract):
    assert paragraphs(read_pdf(Pdf().picture(scan).text(LINES, mode=3).save())) == [PROSE]


@pytest.mark.parametrize("under_picture", [False, True])
@pytest.mark.parametrize("layer", [LOOK_ALIKES, "Настоящнм подтвсрждасм, что Аглая Тучкоаа псрсдала комплскт"])
def test_garbage_ocr_layer_is_not_trusted(scan, layer, under_picture, no_tesseract):
    pdf = after_cover()
    pdf = pdf.text(layer).picture(scan) if under_picture else pdf.picture(scan).text(layer, mode=3)
    document = read_pdf(pdf.save())
    assert (published(document), gaps_at(document)) == ("Обложка", [(Cause.NEEDS_OCR, "page 2")])


def test_text_on_a_plain_background_picture_needs_no_ocr(no_tesseract):
    document = read_pdf(Pdf().picture(Image.new("L", (50, 70), 235)).text(LINES).save())
    assert (published(document), gaps_at(document)) == (PROSE, [])


@needs_ocr
def test_scan_is_read_together_with_its_stamp(scan):
    assert paragraphs(read_pdf(Pdf().picture(scan).text("Копия верна", y=700).save())) == [PROSE, "Копия верна"]


@needs_ocr
def test_pages_past_the_ocr_limit_are_gaps(scan, monkeypatch):
    monkeypatch.setattr("extractors.ocr.MAX_OCR_PAGES", 1)
    document = read_pdf(Pdf().picture(scan).page().picture(scan).page().text("Конец").save())
    assert (paragraphs(document), gaps_at(document)) == ([PROSE, "Конец"], [(Cause.TOO_LARGE, "page 2")])


@needs_ocr
def test_ocr_that_runs_out_of_time_is_a_gap(scan, monkeypatch):
    monkeypatch.setattr("extractors.ocr._TIMEOUT_SECONDS", 0.001)
    assert gaps_at(read_pdf(after_cover().picture(scan).save())) == [(Cause.POOR_SCAN, "page 2")]
