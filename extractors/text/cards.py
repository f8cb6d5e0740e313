"""iCalendar and vCard, which share one line syntax. A line that fits no rule is kept as text."""

import quopri
import re
from collections.abc import Iterator

from extractors.causes import Cause
from extractors.document import Block, Document, Field, Omitted, Paragraph, Unread
from extractors.encoding import decode
from extractors.text.web import read_html

_LINE = re.compile(r'(?:[\w-]+\.)?(?P<name>[A-Za-z][A-Za-z0-9-]*+)(?P<parameters>;(?>"[^"]*+"|[^":])*+)?:(?P<value>.*)')
_PARAMETER = re.compile(r';([\w-]+)(?:=((?>"[^"]*+"|[^";])*+))?')
_PIECE = re.compile(r"(?:\\.?|[^\\;])+")
_MOMENT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(Z?))?")
_ROLES = {"ORGANIZER": "organiser", "ATTENDEE": "attendee"}
_DATES = {"DTSTART": "start", "DTEND": "end", "DUE": "due", "BDAY": "birthday", "ANNIVERSARY": "anniversary"}
_COMPOUND = {"N": "name", "ADR": "address", "ORG": "organisation"}
_NAMES = {
    **_ROLES,
    **_DATES,
    **_COMPOUND,
    **dict.fromkeys(["FN", "NICKNAME", "X-MAIDENNAME", "SORT-STRING"], "name"),
    **dict.fromkeys(["LABEL", "GEO"], "address"),
    "TEL": "phone",
    "TITLE": "job title",
    "RRULE": "repeats",
    "X-WR-CALNAME": "calendar",
}
_TECHNICAL = re.compile(
    r"VERSION|PRODID|CALSCALE|METHOD|UID|DTSTAMP|CREATED|LAST-MODIFIED|SEQUENCE|TRANSP|CLASS|REV|ACTION|TRIGGER"
    r"|RECURRENCE-ID|X-(?:MICROSOFT|MS|MOZ|APPLE|LIC)-.*|X-WR-TIMEZONE|X-ABUID"
)
_HEADINGS = {"VEVENT": "Событие", "VTODO": "Задача", "VJOURNAL": "Запись", "VCARD": "Контакт"}


def read_cards(data: bytes, format: str) -> Document:
    blocks: list[Block] = []
    count, in_time_zone = 0, False
    for line in _unfold(data):
        found = _LINE.match(line)
        place = f"entry {max(count, 1)}"
        if not found:
            blocks.append(Paragraph(line, place))
        elif found["name"].upper() in ("BEGIN", "END"):
            opens, component = found["name"].upper() == "BEGIN", found["value"].strip().upper()
            if component == "VTIMEZONE" or component in _HEADINGS:
                in_time_zone = opens and component == "VTIMEZONE"
            if opens and component in _HEADINGS:
                count += 1
                blocks.append(Paragraph(_HEADINGS[component], f"entry {count}", "heading", 2))
        elif not in_time_zone:
            parameters = {key.upper(): value.strip('"') for key, value in _PARAMETER.findall(found["parameters"] or "")}
            blocks += _read_property(found["name"].upper(), parameters, found["value"], place)
    return Document(format, blocks)


def _unfold(data: bytes) -> Iterator[str]:
    # Lines are folded by bytes, at times in the middle of a letter.
    text = decode(re.sub(rb"\n[ \t]", b"", re.sub(rb"\r{0,2}\n|\r", b"\n", data)))
    lines = iter(text.split("\n"))
    for line in lines:
        pieces = [line]
        if "QUOTED-PRINTABLE" in line.partition(":")[0].upper():
            while pieces[-1].endswith("="):
                pieces[-1:] = pieces[-1][:-1], next(lines, "")
        if line.strip():
            yield "".join(pieces).strip()


def _read_property(key: str, parameters: dict[str, str], value: str, place: str) -> Iterator[Block]:
    encoding = parameters.get("ENCODING", "").upper()
    if encoding == "QUOTED-PRINTABLE" or "QUOTED-PRINTABLE" in parameters:
        value = decode(quopri.decodestring(value.encode()), parameters.get("CHARSET"))
    if key in ("PHOTO", "LOGO"):
        yield Omitted("picture", place)
    elif encoding in ("B", "BASE64") or "BASE64" in parameters:
        yield Unread(Cause.BINARY, place)
    elif key == "X-ALT-DESC":
        yield from read_html(_unescape(value)).blocks
    elif shown := _show(key, parameters, value):
        name = _NAMES.get(key, key.lower().removeprefix("x-"))
        yield Field(name, shown, place, hidden=bool(_TECHNICAL.fullmatch(key)))
    for other in ("SENT-BY", "DELEGATED-TO", "DELEGATED-FROM"):
        if other in parameters:
            yield Field("attendee", _drop_scheme(parameters[other]), place, hidden=True)
    if key == "ADR" and "LABEL" in parameters:
        yield Field("address", _unescape(parameters["LABEL"]), place)


def _show(key: str, parameters: dict[str, str], value: str) -> str:
    if key in _ROLES:
        name, address = _unescape(parameters.get("CN", "")), _drop_scheme(value)
        return f"{name} <{address}>" if name and address and name != address else name or address
    if key in _COMPOUND:
        pieces = filter(None, map(_unescape, _PIECE.findall(value)))
        return (" " if key == "N" else ", ").join(pieces)
    if key in _DATES and (moment := _MOMENT.fullmatch(value)):
        time = f"{moment[4]}:{moment[5]}" if moment[4] else ""
        zone = "UTC" if moment[7] else parameters.get("TZID", "")
        return f"{moment[1]}-{moment[2]}-{moment[3]} {time} {zone}".strip()
    return _unescape(_drop_scheme(value))


def _drop_scheme(value: str) -> str:
    return re.sub(r"^(?:mailto|tel):", "", value.strip(), flags=re.IGNORECASE)


def _unescape(value: str) -> str:
    return re.sub(r"\\([nN,;:\\])", lambda found: "\n" if found[1] in "nN" else found[1], value).strip()
