"""Where the name of a street begins and ends, and where the numbers after it end."""

import re
from collections.abc import Iterator

from pipeline.detect.addresses.grammar import grammar
from presets.words import words

_NAME_WORD = re.compile(
    r"[ :]{0,2}\n? ?[«\"(]?(?P<word>[а-я]\.[а-я]\.|[а-яa-zі]{1,5}\.(?= ?[а-я])|[а-яa-zі][а-яa-zі'-]{0,30}"
    r"|[0-9]{1,4}(?:-?[а-я]{1,6})?(?= [а-я]{3}))[»\")]?"
)
_ADJECTIVE = re.compile(r"[а-я-]{2,}(?:ая|яя|ой|ый|ий|ое|ом|ем|ую|ей|ого|ому|ов|ин|ев)|[0-9]{1,3}-?[а-я]{1,2}")
_MODIFIER = re.compile(r"(?:больш|мал|нов|стар|верхн|нижн|средн|перв|втор|треть)[а-я]{1,3}|[0-9]{1,3}-?[а-я]{1,2}|.\.")
_BARE_FLAT = re.compile(r"(?:, ?| ?[—–] ?)[0-9]{1,3}(?=[;)\n]|[,.](?![0-9])|$)")
_KILOMETRE = re.compile(r",? [0-9]{1,3}(?:-й)? км\.?")
_STOP_BEFORE_HOUSE = re.compile(
    r"\. ?(?=д(?:ом|\.)? ?[0-9]|[0-9]{1,3}[а-я]?(?:/[0-9]{1,3})?(?:[;)\n]|[,.](?![0-9]| [а-я]{5})|$| кв))"
)
_VERB = re.compile(r".{2,}(?:[аяиеб]л[ио]|лся|лись|ется|ются|ают|ует|ить|ать|ено|ены|ано)")
WORD_BEFORE = re.compile(r"(?<![\w-])([а-я][а-я-]{1,30}|[0-9]{1,3}(?:-?[а-я]{1,2})?|[бмнв]\.)[ \n]{1,2}$")


def _name_words(text: str, low: str, position: int, most: int) -> Iterator[re.Match[str]]:
    for _ in range(most):
        word = _NAME_WORD.match(low, position)
        is_named = word and low.endswith("ул.", 0, position) and text[word.start("word") : word.end()].istitle()
        if not word or (word["word"] in words("addresses", "not_names") and not is_named):
            return
        yield word
        position = word.end()


def named_house_end(text: str, low: str, position: int, is_doubtful: bool, most: int) -> int | None:
    """Where an address ends whose street's name begins here."""
    needs_marker = False
    for count, word in enumerate(_name_words(text, low, position, most)):
        start = word.start("word")
        if count == 0:
            needs_marker = is_doubtful and not has_capital(text, low, start)
        elif text[start].islower() and text[position:start].strip()[:1].isupper() and len(word["word"]) > 4:
            needs_marker = True  # The name is over and the sentence goes on.
        needs_marker = needs_marker or bool(text[start].islower() and _VERB.fullmatch(word["word"]))
        is_name = not word["word"][0].isdigit() and not (word["word"].endswith(".") and len(word["word"]) < 3)
        if is_name and (end := house_end(low, word.end(), needs_marker or count > 2)):
            return end
    return None


def name_end(text: str, low: str, position: int) -> int | None:
    """Where a street's name ends when no house follows it."""
    end = None
    for word in _name_words(text, low, position, 3):
        if end and not (text[word.start("word")].isupper() and not text[position:end].isupper()):
            break
        end = word.end()
    return end


def house_end(low: str, position: int, needs_marker: bool) -> int | None:
    if (kilometre := _KILOMETRE.match(low, position)) and (end := parts_end(low, kilometre.end())) > kilometre.end():
        return end
    stop = None if needs_marker else _STOP_BEFORE_HOUSE.match(low, position)  # A full stop typed for a comma.
    house = grammar().house.match(low, stop.end() if stop else position)
    if not house:
        return None
    flat = None if needs_marker and not house["marker"] else _BARE_FLAT.match(low, house.end())
    end = parts_end(low, (flat or house).end())
    if house["marker"] or end > house.end():
        return end
    is_year = len(house["number"]) >= 4 and house["number"][:4].isdigit()
    if needs_marker or is_year or grammar().counts_something(low, end):
        return None
    return end


def parts_end(low: str, end: int) -> int:
    for _ in range(8):
        part = grammar().part.match(low, end)
        if not part or (len(part[0].strip(" ,").split()[0]) == 1 and grammar().counts_something(low, part.end())):
            break
        if re.match(r" [ск] (?:[0-9]+ до|[а-я])", low[end : part.end() + 3]):
            break  # «…дом 5 с 9 до 18»
        end = part.end()
    return end


def name_start(text: str, low: str, position: int, is_doubtful: bool) -> int | None:
    """Where a name begins that stands before its kind of street: «2-й Тенистый проезд», «Чкалова ул»."""
    word = WORD_BEFORE.search(low, max(0, position - 35), position)
    if not word or word[1] in words("addresses", "not_names"):
        return None
    # «Кисельный Нижний пер.», «Нижний Кисельный пер.»
    first = WORD_BEFORE.search(low, max(0, word.start() - 35), word.start()) if _MODIFIER.fullmatch(word[1]) else None
    if first and _ADJECTIVE.fullmatch(first[1]) and text[first.start() : word.end()].istitle():
        return first.start()
    if word[1] in words("addresses", "cities"):
        return None
    is_number = word[1].isdigit() and not is_doubtful
    if not _ADJECTIVE.fullmatch(word[1]) and not is_number and (is_doubtful or not text[word.start()].isupper()):
        return None
    return with_modifiers(text, low, word.start())


def typeless_name_start(text: str, low: str, position: int) -> int | None:
    position -= low.endswith(", ", 0, position)
    word = re.search(r"(?<![\w-])[а-я][а-я-]{2,30}(?=[ ,]$)", low[max(0, position - 35) : position])
    if not word or word[0] in words("addresses", "not_names") or word[0] in words("addresses", "cities"):
        return None
    start = position - len(word[0]) - 1
    if low.endswith(("г. ", "г.", "город "), 0, start) or _VERB.fullmatch(word[0]):
        return None
    is_cased = not text[max(0, start - 40) : position + 20].islower()
    is_name = text[start].isupper() or not is_cased or low.endswith(("на ", "по "), 0, start)
    return with_modifiers(text, low, start) if is_name else None


def with_modifiers(text: str, low: str, start: int) -> int:
    for _ in range(2):
        word = WORD_BEFORE.search(low, max(0, start - 35), start)
        if not word or word[1] in words("addresses", "not_names"):
            break
        is_listed = text[word.start() : word.end()].istitle() and low.endswith(", ", 0, word.start())
        if not _MODIFIER.fullmatch(word[1]) and not (is_listed and word[1] not in words("addresses", "cities")):
            break
        start = word.start()
    return start


def has_capital(text: str, low: str, start: int) -> bool:
    """Whether a capital marks a name here. At the start of a sentence or among capitals it tells less."""
    if text[start].isdigit():
        return bool(re.match(r"[0-9]{1,3}[ -]лет", low[start : start + 8]))
    if text[start].isupper() and not text[start : start + 2].isupper():
        return (
            not re.search(r"(?:^|[\n\0]|[а-я]{4}[.!?] )$", low[max(0, start - 8) : start])
            or "," in low[start : start + 35]
        )
    return low.endswith(("пл. ", "пр. ", "ш. ", "пл.", "пр.", "туп. ", "площади ", "проезде "), 0, start)
