"""E-mail addresses (RFC 5322, with the Cyrillic of RFC 6531), also as people disguise or dictate them."""

import re
from collections.abc import Iterator

from pipeline.detect.finding import Finding

_LOCAL = re.compile(r"(?<![\w.+%'-])[.+%'_-]*([^\W_][\w.+%'-]{0,79})$")
_DOMAIN = re.compile(
    r"(?:[a-z0-9][a-z0-9_-]{0,62}(?:\.[a-z0-9][a-z0-9_-]{0,62}){1,6}|[^\W_][\w-]{0,62}(?:\.[^\W_][\w-]{0,62}){0,6})"
    r"(?:(?:\.[ \n]|,| \. ?|\n\.)(?:ru|com|org|net|рф)\b)?"
)
_KNOWN_ZONE = re.compile(r"\W(?:ru|com|org|net|рф|su|by|kz|io|de|info)$")
_AT = re.compile(r"@|[(\[{](?:at|собака|собачка|@)[)\]}]| (?:собака|собачка|at(?= \w+ dot )) ")
_DOT = r"(?: ?[(\[{](?:dot|точка)[)\]}] ?| (?:точка|dot) |\.)"
_SPOKEN_JOINT = rf"(?:{_DOT}| (?:нижнее подчеркивание|подчеркивание|дефис|тире|underscore|dash) | (?=[0-9]))"
_SPOKEN_DOMAIN = re.compile(
    rf" ?(?:[\w-]{{1,30}}(?: [\w-]{{1,30}})?(?:{_DOT}[\w-]{{2,30}})?{_DOT}(?:[a-z]{{2,6}}|ру|ком|орг|нет|рф)"
    r"|(?:мейл|мэйл|майл|яндекс|джимейл|джимэйл|гмейл|рамблер|mail|yandex|gmail)(?: (?:ру|ком|ru|com))?)(?!\w)"
)
_SPOKEN_LOCAL = re.compile(rf"(?<!\w)[\w+-]{{1,40}}(?:{_SPOKEN_JOINT}[\w+-]{{1,40}}){{0,5}} ?$")
_AFTER_CUE = re.compile(r"(?:почт[аеуы]|мейл|мэйл|mail|адрес)[ :,]{1,3}((?:[\w.-]{1,30} ){1,8})$")


def find(text: str, low: str) -> Iterator[Finding]:
    for at in _AT.finditer(low):
        found = _written(low, at.start()) if at[0] == "@" else _spelled_out(low, *at.span())
        if found:
            yield found


def _written(low: str, at: int) -> Finding | None:
    before = at - (low[at - 1 : at] in (" ", "\n"))
    after = at + 1 + (low[at + 1 : at + 2] in (" ", "\n"))
    domain = _DOMAIN.match(low, after)
    local = domain and _LOCAL.search(low, max(0, before - 80), before)
    if not domain or not local:
        return None
    is_spaced_evenly = after - before == 3 and "." in domain[0]
    if after - before > 1 and not (local[1].isascii() and (is_spaced_evenly or _KNOWN_ZONE.search(domain[0]))):
        return None
    if not any(map(str.isalpha, domain[0])) and domain[0].count(".") != 3:
        return None  # A package and its version.
    if domain[0] in ("latest", "sha256", "2x.png", "main", "master"):
        return None
    key = f"{local[1]}@{domain[0]}".replace(" ", "").replace("\n", "")
    return Finding(local.start(1), domain.end(), "EMAIL", "email", key)


def _spelled_out(low: str, start: int, end: int) -> Finding | None:
    domain = _SPOKEN_DOMAIN.match(low, end)
    local = domain and _SPOKEN_LOCAL.search(low, max(0, start - 120), start)
    if not domain or not local:
        return None
    cued = _AFTER_CUE.search(low, max(0, start - 120), start + 1)
    first = min(local.start(), cued.start(1)) if cued else local.start()
    key = re.sub(_DOT, ".", f"{low[first:start].strip()}@{domain[0].strip()}")
    return Finding(first, domain.end(), "EMAIL", "email-spelled", key)
