"""IPv4 (RFC 791), IPv6 (RFC 4291) and hardware addresses, but not versions, clause numbers or netmasks."""

import ipaddress
import re
from collections.abc import Iterator

from pipeline.detect.finding import Finding

_V4 = re.compile(r"[0-9](?<![0-9a-z].)(?<![0-9]\..)[0-9]{0,2}(?:\.[0-9]{1,3}){3}(?![0-9a-z]|\.[0-9]{1,3}(?![0-9]))")
_COLONS = re.compile(r":[0-9a-f]{0,4}:[0-9a-f:]{1,35}(?:(?:\.[0-9]{1,3}){3})?")
_HEAD = re.compile(r"(?<![0-9a-z])[0-9a-f]{0,4}$")
_HARDWARE = re.compile("[0-9a-f]{2}(?::[0-9a-f]{2}){5}")
_NUMBERING = re.compile(
    r"(?:верси|version|\bver\b|\bv\b|сборк|build|релиз|release|прошивк|firmware|платформ|обновлен|конфигураци|редакци"
    r"|пункт|\bпп?\.|раздел|стать|\bст\.|глав[аеы]|окпд|оквэд|\bкод|section|clause|\boid|1с|==)[^\n\0,;]{0,25}$|[a-z]/$"
)
_NETWORK = re.compile(
    r"\bip|айпи|адрес|хост|host|сервер|server|шлюз|gateway|dns|from|forwarded|addr|client|src|dst|://|@"
)


def find(text: str, low: str) -> Iterator[Finding]:
    for match in _V4.finditer(low):
        if _is_v4(match[0], low[max(0, match.start() - 40) : match.start()].rpartition("\0")[2]):
            yield Finding(*match.span(), "IP", "ipv4", match[0])
    for match in _COLONS.finditer(low):
        head = _HEAD.search(low, max(0, match.start() - 4), match.start())
        start = head.start() if head else match.start() + 1
        value = low[start : match.end()]
        value = value if value.endswith("::") else value.rstrip(":")
        if low[match.end() : match.end() + 1].isalpha():
            continue
        if _HARDWARE.fullmatch(value):
            yield Finding(start, start + len(value), "IP", "mac", value)
        elif key := _v6_form(value):
            yield Finding(start, start + len(value), "IP", "ipv6", key)


def _is_v4(value: str, before: str) -> bool:
    parts = value.split(".")
    numbers = list(map(int, parts))
    if max(numbers) > 255 or numbers[0] in (0, 127, 255):
        return False
    if value.startswith("192.168.") or _NETWORK.search(before[-14:]):
        return True
    if _NUMBERING.search(before) or any(len(part) > 1 and part[0] == "0" for part in parts):
        return False
    return (
        (numbers[0] > 9 and max(numbers) > 30)
        or numbers[:2] == [10, 0]
        or bool(_NETWORK.search(before))
        or (min(numbers[1:]) > 20 or (numbers[0] == 10 and before[-1:] not in ("", "\n")) or sum(numbers[1:3]) > 90)
    )


def _v6_form(value: str) -> str | None:
    if len(value) < 7 or ("::" not in value and value.count(":") != 7) or not any(map(str.isdigit, value)):
        return None
    try:
        return ipaddress.IPv6Address(value).compressed
    except ValueError:
        return None
