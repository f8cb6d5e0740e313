import io
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import docx
import pytest

from extractors import libreoffice
from extractors.causes import Cause
from extractors.libreoffice import libreoffice_available, read_converted
from tests.extractors.office_files import needs_libreoffice, save_as, zip_parts
from tests.extractors.reading import hidden, refusal, shown, table_blocks


def opendocument(kind, body):
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text"))
    names += (
        ' xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:xlink="http://www.w3.org/1999/xlink"'
    )
    media = f"application/vnd.oasis.opendocument.{kind}"
    manifest = (
        '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
        f'<m:file-entry m:full-path="/" m:media-type="{media}"/>'
        '<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>'
    )
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    content = f"<office:document-content {names}>{content}</office:document-content>"
    return zip_parts({"mimetype": media, "META-INF/manifest.xml": manifest, "content.xml": content})


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@needs_libreoffice
@pytest.mark.parametrize("format", ["doc", "odt"])
def test_converted_file_is_read_whole_and_no_copy_stays(format, tmp_path, scratch):
    source = docx.Document()
    source.add_paragraph("Сдал Лев Сычёв").add_run(" и Грачёв").font.hidden = True
    source.sections[0].footer.paragraphs[0].text = "Исп. Дроздова"
    for cell, text in zip(source.add_table(1, 2).rows[0].cells, ["Паспорт", "7001 555012"], strict=True):
        cell.text = text
    source.core_properties.author = "Ия Чиж"
    source.save(buffer := io.BytesIO())
    document = read_converted(save_as(buffer.getvalue(), "docx", format, tmp_path), format)
    assert document.format == format
    assert {"Сдал Лев Сычёв", "Исп. Дроздова"} <= set(shown(document))
    assert {" и Грачёв", "Ия Чиж"} <= set(hidden(document))
    assert table_blocks(document)[0].rows == [["Паспорт", "7001 555012"]]
    assert not list(scratch.iterdir())


@needs_libreoffice
def test_linked_pictures_and_files_are_not_fetched(tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def parse_request(self):
            requests.append(self.raw_requestline)
            return False

    neighbour = tmp_path / "neighbour.txt"
    neighbour.write_text("another file")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        picture = f'<draw:frame><draw:image xlink:href="http://127.0.0.1:{server.server_port}/a.png"/></draw:frame>'
        section = (
            f'<text:section-source xlink:href="{neighbour.as_uri()}" text:filter-name="Text"/><text:p>копия</text:p>'
        )
        body = f'<text:p>текст{picture}</text:p><text:section text:name="s">{section}</text:section>'
        try:
            document = read_converted(opendocument("text", body), "odt")
        finally:
            server.shutdown()
    assert (shown(document), requests) == (["текст", "копия"], [])


@needs_libreoffice
def test_slow_conversion_is_stopped_and_leaves_nothing(monkeypatch, scratch):
    monkeypatch.setattr(libreoffice, "TIMEOUT_SECONDS", 0.05)
    assert refusal(opendocument("text", "<text:p>текст</text:p>"), "odt", reader=read_converted) is Cause.TOO_LARGE
    assert not list(scratch.iterdir())


@needs_libreoffice
def test_damaged_file_is_not_read_as_plain_text():
    assert refusal(b"not a document", "doc", reader=read_converted) is Cause.BROKEN
    assert refusal(zip_parts({"content.xml": "<cut"}), "odt", reader=read_converted) is Cause.BROKEN


def test_missing_libreoffice_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(libreoffice, "_USUAL_PLACES", ())
    assert not libreoffice_available()
    assert refusal(b"", "doc", reader=read_converted) is Cause.NEEDS_LIBREOFFICE
