"""Finds the stretch from the street to the flat, starting from a kind of street, a flat's number or a cue."""

import re
from collections.abc import Iterator

from pipeline.detect.addresses import bounds
from pipeline.detect.addresses.grammar import grammar
from presets.words import words

Span = tuple[int, int]

_HOUSE_BEFORE = re.compile(
    r"(?<![\w.,/-])(?:д(?:ом)?\.? ?)?[0-9]{1,3}[а-я]?(?:/[0-9]{1,3})?(?: ?к(?:орп)?\.? ?[0-9])?[ ,]{1,3}$"
)
_CUE = re.compile(
    r"(?<![а-я])(?=[апжзмдвноу])"
    r"(?:адрес[а-я]{0,2}(?: (?:доставки|проживания|регистрации|прописки|объекта|клиента|вызова"
    r"|фактическ[а-я]{2,3}|места|жительства|подключения|получателя)){0,2}|(?P<home>прожива[а-я]{1,6}|жив(?:у|ет|ем|ут)"
    r"|прописан[аы]?|прописка|зарегистрирован[аы]?|мест[оау] жительства)"
    r"|(?P<trip>достав[а-я]{2,4}|(?:при|за)езжа[а-я]{1,3}"
    r"|подъе[а-я]{3,7}|привез[а-я]{1,3}|забер[а-я]{1,3}|забрать|вызов|выезд|нахожусь|(?:от|до|у) дома))"
    r"(?![а-я])[ :,*—–-]{1,4}"
    r"(?:(?:я|мы|у меня|такой|его|ее|мой|меня) ){0,2}(?P<on>на |по )?"
)
_CITY = re.compile(
    r"(?:[0-9]{6},? )?(?:(?P<marked>г\. ?|г |город )?(?P<name>[а-я-]{3,30}(?: новгород| челны| тагил)?),? )"
)
_BARE_NUMBER = re.compile(r"[0-9](?:(?<=[а-я»] .)|(?<=[а-я»], .))[0-9]{0,2}(?![0-9])")
_NAME_BEFORE = re.compile(
    r"(?<![\w.-])(?:(?P<village>(?:[сдпх]|дер|пос|ст)\. ?|(?:пгт|снт|сел[ое]|деревн[яеи]|посел(?:ок|ке)|хуторе?) )"
    r"|(?P<town>г\. ?)?(?P<city>[а-я-]{3,30}), |(?:на|по) |(?<=: ))(?P<name>«?[а-я-]{3,30}(?: [а-я-]{3,30})?»?),? $"
)
_STREET_LIKE = re.compile(r"[А-Я](?<![\w-].)[а-я]{2,25}(?:[нкв](?:ая|ую|ой)|[кн]ого|[ое]ва|ина|[ое]в(?=,)),? $")
_NUMBERED_STREET = re.compile(r"(?<![0-9])[0-9]{1,2}-(?:а?я|у?ю|о?й) $")
_VILLAGE_BEFORE = re.compile(r"\b(?:[сдпх]|дер|пос|ст)\. ?[А-Я][а-я-]+(?: [А-Я][а-я-]+)?, $")
_HOUSE_AND_FLAT = re.compile(
    r"[0-9]{1,3}[а-я]?(?: ?к ?[0-9]|(?:[-–][0-9]{1,3}){1,2}(?![0-9]|[-:.][0-9]| ?[а-я]))"
    r"|[0-9]{2,3}(?:[абв]|/[0-9]{1,2})(?=[,;)\n]|\.(?![0-9])|$)"
)
# After «ая» a number that closes the phrase is a house: few things but streets are named with a feminine adjective.
_FEMININE = re.compile(r"(?<=[а-я][,:] )[А-Я][а-я]{2,25}(?:[сц]к|[нв])ая,? $")
_CLOSING_NUMBER = re.compile(
    r"[0-9]{1,3}[а-я]?(?:/[0-9]+)?(?:[,.;!?)](?![0-9])|\n|$| (?:в|у|к|до|после|завтра|сегодня) )"
)
_HOUSE_WITH_PART = re.compile(
    r"[0-9]{1,3}[а-я]?(?:/[0-9]{1,3})?(?: [а-д](?=,))?"
    r"(?:(?=,? (?:стр|корп|лит|под[ъь]езд|оф|комн|пав|к\. ?[0-9]|к [0-9]|[0-9]{1,2} под[ъь]езд))|, [а-я]{3,10}(?=, кв))"
)
_QUARTER = re.compile(r"(?:[1-4]|[iv]|-[а-я]{1,2}|[1-4][а-я]) ?$")
_BY_STREET = re.compile(r",? (?:по|на) (?:[а-я-]+ )?(?:ул|пр|пер|бул|наб|шоссе)")
# A village is small enough to tell who is meant, even with no house.
_HOME = re.compile(r"мест[оа] (?:рождения|жительства)|прожива[а-я]{1,6}|прописан[аы]?|урожен(?:ец|ка)")
_NAMED_VILLAGE = re.compile(
    r"[:* ]{1,5}(?:в |по адресу:? )?(?:[А-Яа-я. -]{3,40}, ){0,3}"
    r"(?P<village>(?:(?:[сдх]|дер|пос)\. ?|(?:пгт\.?|сел[оае]|деревн[яеи]|посел(?:ок|к[ае])|хутор[ае]?|станиц[аеы]) )"
    r"[А-Я][а-я]+(?:[ -](?![А-Я][а-я]+[сц]ко(?:го|й) )[А-Я][а-я]+)?)"
)
_ALLOTMENTS = re.compile(
    r"\b(?:СН?Т|ДН[ТП]|ТСН|[Сс]адоводств[оае]) [«\"]?[А-Я][\w -]{2,30}[»\"]?"
    r"(?:,? (?:[0-9]{1,2}(?:-я)? [а-я]{4,7}|[а-я]{4,7} [0-9]{1,2}))?,? $"
)
_LET_ROOM = re.compile(r",? (?:кв|оф|пом|апарт)")
_MOST_NAME_WORDS = 5


def find_spans(text: str, low: str) -> Iterator[Span]:
    rules = grammar()
    for street in rules.street.finditer(low):
        if span := _from_street(text, low, street):
            yield span
    for marked in rules.marked_number.finditer(low):
        if span := _from_number(text, low, marked):
            yield span
    for cue in _CUE.finditer(low):
        if span := _from_cue(text, low, cue):
            yield span
    for number in _BARE_NUMBER.finditer(low):
        if span := _from_name(text, low, number.start()):
            yield span
    for cue in _HOME.finditer(low):
        if village := _NAMED_VILLAGE.match(text, cue.end()):
            yield village.span("village")


def _from_name(text: str, low: str, position: int) -> Span | None:
    """A house number after a name with no kind of street: «Тула, Новый Торг, 15», «на Гагарина 12», «пос. Тихий, 3»."""
    if (start := _street_like_start(text, low, position)) is not None:
        end = bounds.house_end(low, position, needs_marker=False)
        return (start, end) if end else None
    if span := _by_its_parts(text, low, position):
        return span
    before = _NAME_BEFORE.search(low, max(0, position - 50), position)
    if not before:
        return None
    start, names = before.start("name"), before["name"].split()
    if not words("addresses", "not_names").isdisjoint(names):
        return None
    is_placed = before["village"] or before["town"] or before["city"] in words("addresses", "cities")
    is_name = (
        is_placed and text[start : start + 2].lstrip("«")[0].isupper() and names[0] not in words("addresses", "cities")
    )
    if not is_name and ((before["city"] and not is_placed) or not any(grammar().street_names.scan(names[-1:]))):
        return None
    end = bounds.house_end(low, before.end("name"), needs_marker=False)
    return (before.start() if before["village"] else start, end) if end else None


def _by_its_parts(text: str, low: str, position: int) -> Span | None:
    """«Курортная, 4, строение 2»: a building, or a flat a word later, makes a house of the number before it."""
    house = _HOUSE_WITH_PART.match(low, position)
    start = bounds.typeless_name_start(text, low, position) if house else None
    if not house or start is None or not text[start].isupper():
        return None
    end = bounds.parts_end(low, house.end())
    return (start, end) if end > house.end() else None


def _street_like_start(text: str, low: str, position: int) -> int | None:
    """Where a capitalised word with a street's ending begins, if the number after it can only be a house."""
    name = _STREET_LIKE.search(text, max(0, position - 30), position)
    if not name:
        return None
    in_village = _VILLAGE_BEFORE.search(text, max(0, name.start() - 40), name.start())
    is_numbered = _NUMBERED_STREET.search(low, max(0, name.start() - 6), name.start())
    is_feminine = _FEMININE.match(text, name.start(), position)
    is_announced = in_village or is_numbered or is_feminine or low.endswith(" на ", 0, name.start())
    is_place = is_announced and _CLOSING_NUMBER.match(low, position)
    return bounds.with_modifiers(text, low, name.start()) if is_place or _HOUSE_AND_FLAT.match(low, position) else None


def _from_street(text: str, low: str, street: re.Match[str]) -> Span | None:
    start, end = street.span()
    is_doubtful = street["doubtful"] is not None
    before = bounds.name_start(text, low, start, is_doubtful)
    if before is not None and (
        house_end := bounds.house_end(low, end, is_doubtful and not bounds.has_capital(text, low, before))
    ):
        return before, house_end
    if house_end := bounds.named_house_end(text, low, end, is_doubtful, _MOST_NAME_WORDS):
        numbered = bounds.WORD_BEFORE.search(low, max(0, start - 8), start)
        return numbered.start() if numbered and numbered[1][0].isdigit() and "-" in numbered[1] else start, house_end
    # Estates have numbers for names: «мкр. 5, д. 12».
    number = grammar().house.match(low, end) if street[0].startswith(("мк", "ми", "м-", "кв")) else None
    if number and (parts_end := bounds.parts_end(low, number.end())) > number.end():
        return start, parts_end
    lead = low[max(0, start - 60) : start].rpartition("\0")[2]
    if not is_doubtful and re.search(
        r"(?:дом[аеу]?|д\.|корп[а-я.]{0,3}) ?№? ?[0-9]\S{0,5} (?:по|на) (?:\S+ ){0,2}$|адресу?:|адресу |прожива|живу",
        lead,
    ):
        name_end = bounds.name_end(text, low, end)
        if name_end or before is not None:
            return (start, name_end) if name_end else (before or 0, end - street[0].endswith("."))
    return None


def _from_number(text: str, low: str, marked: re.Match[str]) -> Span | None:
    start = marked.start()
    if grammar().counts_something(low, marked.end()):
        return None
    end = bounds.parts_end(low, marked.end())
    is_spoken = not marked["number"][0].isdigit()
    if marked["flat"]:
        if house := _HOUSE_BEFORE.search(low, max(0, start - 20), start):
            name = bounds.typeless_name_start(text, low, house.start())
            is_period = re.match("20[0-9]{2}|[12][0-9] ?г", marked["number"]) and _QUARTER.search(house[0])
            return None if is_period else (house.start() if name is None else name, end)
        spoken = re.search(r"([а-я]{4,}) ((?:[а-я]+ ){1,2})$", low[max(0, start - 60) : start]) if is_spoken else None
        if spoken and grammar().numerals.issuperset(spoken[2].split()):
            first = start - len(spoken[0])
            name = bounds.typeless_name_start(text, low, first) if spoken[1] in grammar().numerals else first
            return first if name is None else name, end
        is_quarter = marked["flat"] == "кв" and _QUARTER.search(low, max(0, start - 5), start)
        is_year = len(marked["number"]) == 4 and marked["number"].startswith("20")
        return None if is_quarter or is_year or (is_spoken and marked["flat"] != "квартира") else (start, end)
    if marked["plot"]:
        return _in_village(text, low, start, end)
    name = bounds.typeless_name_start(text, low, start)
    if marked["building"]:  # A plant or a hospital has its buildings too, but no flats or offices in them.
        is_let = _LET_ROOM.match(low, marked.end())
        return (start, end) if is_let else None
    is_named = name is not None and text[name].isupper() and "," in low[start - 2 : start] and not is_spoken
    if end > marked.end() or is_named or marked["house"] == "вл" or _BY_STREET.match(low, end):
        return start if name is None or (end == marked.end() and not is_named) else name, end
    return _in_village(text, low, start, end)


def _in_village(text: str, low: str, start: int, end: int) -> Span | None:
    village = grammar().village.search(low, max(0, start - 60), start)
    if village and (village["first"] or not village[0].startswith("с ")):
        return start, end
    allotments = _ALLOTMENTS.search(text, max(0, start - 70), start)
    return (allotments.start(), end) if allotments else None


def _from_cue(text: str, low: str, cue: re.Match[str]) -> Span | None:
    start = cue.end()
    city = _CITY.match(low, start)
    if city and (city["marked"] or city["name"].split()[0] in words("addresses", "cities")):
        start = city.end()
    if cue["trip"] and not cue["on"] and start == cue.end() and ":" not in cue[0]:
        return None
    end = bounds.named_house_end(text, low, start, not cue["on"] and bool(cue["home"]), 2)
    return (start, end) if end else None
