"""E-mail, calendars and contact cards."""

from email.message import EmailMessage

from extractors import extract
from extractors.causes import Cause
from extractors.limits import MAX_ATTACHMENT_DEPTH
from tests.extractors.reading import fields, gaps, hidden, read, shown, tables
from tests.extractors.samples import NAME, ROWS, SENTENCE, build_csv, build_eml, build_xlsx


def test_each_person_in_a_header_is_a_field():
    document = read(
        "Received: from pc-uhov\nFrom: =?koi8-r?b?9cjP1w==?= <u@example.org>\n"
        'To: "Ежов, Ян" <e@example.org>; z@example.org\nSubject: =?utf-8?q?=D0?= =?utf-8?q?=AF?= тут\n\nтекст',
        "a.eml",
    )
    assert fields(document) == [
        ("sender", "Ухов <u@example.org>"),
        ("recipient", "Ежов, Ян <e@example.org>"),
        ("recipient", "z@example.org"),
        ("subject", "Я тут"),
    ]
    assert hidden(document) == ["received", "from pc-uhov"]


def test_a_letter_in_a_bare_old_encoding_is_read():
    document = extract(f"From: {NAME} <p@example.org>\n\n{SENTENCE}".encode("cp1251"), "a.eml")
    assert shown(document) == ["sender", f"{NAME} <p@example.org>", SENTENCE]


def test_a_declared_latin_charset_is_believed_only_over_latin_text():
    head = b"Content-Type: text/plain; charset=iso-8859-1\n\n"
    assert shown(extract(head + NAME.encode("cp1251"), "a.eml")) == [NAME]
    assert shown(extract(head + "Grüße".encode("latin-1"), "a.eml")) == ["Grüße"]


def test_only_one_version_of_the_body_is_published():
    for page, published, learned in [("<p>богатый</p>", ["богатый"], ["простой"]), ("<img src=a>", ["простой"], [])]:
        letter = EmailMessage()
        letter.set_content("простой")
        letter.add_alternative(page, subtype="html")
        document = extract(letter.as_bytes(), "a.eml")
        assert (shown(document), hidden(document)) == (published, learned)


def test_attachments_are_read_and_an_unreadable_one_is_reported():
    attachments = [("список.csv", build_csv()), ("архив.rar", b"Rar!\x1a\x07"), ("книга.xlsx", build_xlsx())]
    document = extract(build_eml(attachments), "a.eml")
    assert tables(document) == [ROWS, ROWS]
    assert gaps(document) == [Cause.UNSUPPORTED]
    assert ("attachment", "архив.rar") in fields(document)
    assert document.blocks[-1].place.startswith("attachment 3, ")


def test_a_forwarded_letter_is_read():
    inner, outer = EmailMessage(), EmailMessage()
    inner["From"] = "Ухов <u@example.org>"
    inner.set_content(SENTENCE)
    outer.add_attachment(inner)
    assert shown(extract(outer.as_bytes(), "a.eml"))[-3:] == ["sender", "Ухов <u@example.org>", SENTENCE]


def test_attachments_stop_at_the_depth_limit():
    data = build_eml()
    for _ in range(MAX_ATTACHMENT_DEPTH):
        data = build_eml([("inner.eml", data)])
    assert not gaps(extract(data, "a.eml"))
    assert gaps(extract(build_eml([("inner.eml", data)]), "a.eml")) == [Cause.TOO_DEEP]


def test_a_cut_off_or_encrypted_letter_says_so():
    assert Cause.BROKEN in gaps(extract(build_eml([("a.csv", build_csv())])[:-90], "a.eml"))
    assert gaps(read("Content-Type: application/pkcs7-mime\n\nAAAA", "a.eml")) == [Cause.ENCRYPTED]


def test_a_calendar_names_its_people_by_role():
    data = (
        "BEGIN:VCALENDAR\r\nBEGIN:VTIMEZONE\r\nDTSTART:16010101T000000\r\nEND:VTIMEZONE\r\nBEGIN:VEVENT\r\nUID:7\r\n"
        'DTSTART;TZID=Asia/Omsk:20250203T093000\r\nORGANIZER;CN="Ухов: склад":MAILTO:u@example.org\r\n'
        "ATTENDEE:mailto:e@example.org\r\nDESCRIPTION:Я\\, он\\nи она\r\nATTACH;ENCODING=BASE64:AAAA\r\nEND:VEVENT\r\n"
    ).encode()
    document = extract(data.replace("Я".encode(), b"\xd0\r\n \xaf"), "a.ics")
    assert fields(document) == [
        ("start", "2025-02-03 09:30 Asia/Omsk"),
        ("organiser", "Ухов: склад <u@example.org>"),
        ("attendee", "e@example.org"),
        ("description", "Я, он\nи она"),
    ]
    assert gaps(document) == [Cause.BINARY]


def test_a_card_from_a_phone_is_decoded():
    document = read(
        "BEGIN:VCARD\nVERSION:2.1\nN;CHARSET=windows-1251;ENCODING=QUOTED-PRINTABLE:=D6=EE=E9;=DF=\n=ED;;\n"
        "item1.TEL;CELL:555-03-18\nADR;HOME:;;ул. Мира\\, 5;Тула;;;\nBDAY:19900203\n"
        "PHOTO;ENCODING=b:AA\n AA\nEND:VCARD\n",
        "a.vcf",
    )
    assert fields(document) == [
        ("name", "Цой Ян"),
        ("phone", "555-03-18"),
        ("address", "ул. Мира, 5, Тула"),
        ("birthday", "1990-02-03"),
    ]
    assert not gaps(document)
