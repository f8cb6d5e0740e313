"""The pieces of a Russian address, after the abbreviations of Minfin order 171н and as people really write them."""

import re
from functools import cache

from pipeline.language.cue_table import CueTable, alternatives
from presets.words import word_file, words

GAP = r"(?:[ ,]{0,3}\n?[ ]{0,3})"
_WORD_START = "(?<![а-яa-z])"
_SIGN = r"[.:]?[ \n]?(?:(?:№|n|номер) ?)?"
_WORD_END = r"(?![а-яa-z0-9])"


def any_of(*lists: str) -> str:
    pieces = [piece for name in lists for piece in word_file("addresses")["patterns"][name].split()]
    return f"{alternatives(pieces)}(?![а-я]|-[а-я])"


class Grammar:
    """Patterns for lower-case text."""

    def __init__(self) -> None:
        numerals = [form for forms in word_file("numbers")["digits"].values() for form in forms.split()]
        self.numerals = frozenset(numerals)
        numeral = alternatives(form for form in numerals if not form.isascii())
        digits = (
            r"[0-9]{1,4}(?![0-9]|[.:][0-9]|%)(?:-?[а-яa-z](?![а-яa-z0-9])|[абвгдеж]{2}(?=[,;.\n]|$)| ?[«\"][а-я][»\"]"
            r"| [абвгде](?=,|\.?$|\.?\n| кв))?"
            r"(?: ?[/-] ?[0-9]{1,4}(?:[а-я]?(?![0-9а-я])|(?=[кс][0-9]))){0,3}"
        )
        number = rf"(?:{digits}|{numeral}(?: {numeral}| дробь){{0,4}}(?: [аб](?= кв|,))?{_WORD_END})"
        ordinal = (
            r"(?:[0-9]{1,2}(?:-?[а-я]{1,2})?|(?:перв|втор|трет|четверт|пят|шест|седьм|восьм|девят|десят)[а-я]{2,3})"
        )
        self.street = re.compile(
            rf"{_WORD_START}(?={any_of('streets', 'doubtful_streets')})(?:{any_of('streets')}|(?P<doubtful>[а-я-]+))\.?"
        )
        self.house = re.compile(
            rf"{GAP}(?:(?P<marker>(?:в (?=доме))?{any_of('houses')}{_SIGN}|№ ?"
            rf"|(?=(?:корп|стр)[.а-я]* ?[0-9])[а-я]+\.? ?))?(?P<number>{number})"
        )
        self.part = re.compile(
            rf"\.?{GAP}(?:(?:(?P<flat>{any_of('flats')})|{any_of('buildings', 'entrances', 'houses')}){_SIGN}"
            rf"(?P<number>[0-9]{{1,2}}\.[0-9]{{1,3}}(?![0-9]|[.:][0-9])|{number}|[ivx]{{1,5}}{_WORD_END})"
            rf"|(?:лит|корп|стр|блок)[а-я]{{0,5}}\.? ?[а-я]{_WORD_END}"
            rf"|{ordinal} (?:под[ъь]езд|этаж|парадн|корпус)[а-я]{{0,2}}(?! ?[0-9])"
            rf"|[0-9]{{1,4}} квартира(?! ?[0-9]))"
        )
        self.marked_number = re.compile(
            rf"{_WORD_START}(?=[кдув])(?:(?P<flat>кв|квартир[аеуы])|(?P<house>дом[аеу]?|д|корп|уч|вл)"
            rf"|(?P<plot>участ(?:ок|к[еау]))|(?P<building>корпус)){_SIGN}(?P<number>{number})"
        )
        self.village = re.compile(
            rf"(?<![а-яa-z.]){any_of('villages')}(?:\. ?| )[«\"]?"
            rf"(?P<name>[а-я][а-я-]+(?: [а-я][а-я-]+)?(?:[ -][0-9]{{1,2}})?)[»\"]?{GAP}$"
            rf"|(?<![а-яa-z])(?P<first>[а-я][а-я-]+) (?:с|д|п|пгт|рп|снт|х|ст-ца)\.?,{GAP}$"
        )
        self.street_names = CueTable({"street": ",".join(words("addresses", "street_names"))})
        self._counted = CueTable({"count": ",".join(words("addresses", "not_after_house"))})

    def counts_something(self, low: str, end: int) -> bool:
        """Whether the number that ends here is a count, a date or a measure."""
        after = _NEXT.match(low, end)
        return after is not None and (after[1] is None or any(self._counted.scan([after[1]])))


_NEXT = re.compile(
    r"(?:,[0-9]{1,2})? ?(?:кв\.? ?м|м2|м²|%|м\b(?!\.)|г\.(?! ?[а-я]))|-(?:[а-я]{1,2}\b|[а-я]{5})| [0-9]{3}\b| ([а-я]+)"
)


@cache
def grammar() -> Grammar:
    return Grammar()
