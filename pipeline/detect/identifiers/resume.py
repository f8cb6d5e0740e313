"""In a resume, a link or an old date needs no cue: it is the applicant's own."""

import re
from collections import Counter
from collections.abc import Iterator

from pipeline.detect.finding import Finding
from pipeline.detect.identifiers import birth, url
from presets.words import words

_HEADING = 700
"""The name and the contacts stand in about so many first characters."""
_YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])")
_IN_PERIOD_OR_EVENT = re.compile(r"(?:\b(?:с|по|до|от|from|since|to|выдан[аоы]?)|(?:[0-9]{4}|[0-9] ?г\.) ?[—–-]) ?$")
_OPENS_PERIOD = re.compile(
    r"(?: ?г\.)? ?(?:[—–-]|по|to) ?(?:[0-9]{1,2}[./ ]\w{2,8}[./ ][0-9]|(?:по )?наст|н\. ?в|present)"
)
_LATEST_BIRTH, _SCHOOL_AGE = 2012, 6


def find(text: str, low: str) -> Iterator[Finding]:
    yield from _links(text, low)
    yield from _birth_dates(low)


def _links(text: str, low: str) -> Iterator[Finding]:
    for start, end in url.spans(low):
        host, path = url.host_and_path(low[start:end])
        name, _, zone = host.rpartition(".")
        if name in words("organisations", "technologies") | words("links", "not_sites"):
            is_link = bool(path) and "://" in low[start:end]
        elif low.startswith(("http", "www."), start):
            is_link = True
        else:  # «Vue.js/React» and «ASP.NET» are skills.
            is_plain_host = text[start : start + len(host)].islower()
            is_link = zone in words("links", "zones") and (bool(path) or (start < _HEADING and is_plain_host))
        if is_link and name.partition(".")[0] not in words("links", "documentation"):
            yield Finding(start, end, "URL", "resume-link", url.normal_form(low[start:end]))


def _birth_dates(low: str) -> Iterator[Finding]:
    """A whole date that bounds no period, and stands in the heading or years before anything else happened."""
    years = Counter(map(int, _YEAR.findall(low)))
    for date in birth.date_pattern().finditer(low):
        month = birth.month_of(date[0])
        if not month or not 1920 < (year := month // 12) <= _LATEST_BIRTH:
            continue
        if _IN_PERIOD_OR_EVENT.search(low, max(0, date.start() - 10), date.start()) or _OPENS_PERIOD.match(
            low, date.end()
        ):
            continue
        is_apart = sum(count for other, count in years.items() if other < year + _SCHOOL_AGE) <= 1
        if is_apart or (date.start() < _HEADING and year < 2000):
            yield Finding(*date.span(), "DOB", "resume-birth", birth.normal_form(date[0]))
