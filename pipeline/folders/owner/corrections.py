"""The owner's corrections. They are kept in the vault, and the files that they touch are rebuilt at once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from pipeline.activity.log import Event
from pipeline.errors import NotFound
from pipeline.folders.batch import rebuild
from pipeline.folders.ledger import UNLABELLED, Record, label_name
from pipeline.folders.progress import Summary
from pipeline.folders.withdraw import withdraw
from pipeline.folders.workspace import Workspace
from pipeline.language.loose_search import Stems
from pipeline.steps.read_back import text_shown
from pipeline.vault import editing
from pipeline.vault.store import Entry

# In each action the files are withdrawn before the vault changes, so that a crash between the two loses nothing.


def always_hide(space: Workspace, phrase: str) -> Summary:
    from pipeline.language.phrases import phrases_of
    from pipeline.language.view import View

    phrase = _checked(phrase)
    stems, phrases = Stems([phrase]), phrases_of((phrase,))
    with space.writing():
        affected, exposed = _doubting(space, stems), []
        for record, text in _showing(space, stems):
            affected[record.id] = record
            if any(phrases.spans(View(text).text)):
                exposed.append(record)
        withdraw(space, affected.values(), exposed)
        with space.vault.transaction():
            editing.set_correction(space.vault, phrase, "always_hide")
        space.audit.write([Event("always_hide")])
        return rebuild(space)


def never_hide(space: Workspace, phrase: str) -> Summary:
    """Also retracts a false finding, given as its words or its label: it stops spreading, and its label restores."""
    phrase = _checked(phrase)
    with space.writing():
        if editing.as_label(phrase):
            entries = [one_entry(space, phrase)]
            phrase = entries[0].entity.original
        else:
            entries = [each for each in editing.find(space.vault, phrase, exact=True) if _says_no_more(each, phrase)]
        # Where the surname had spread it got a label of its own, which would go on spreading it.
        entries += [each for each in editing.shorter_names(space.vault, entries) if each.entity.key.endswith("||")]
        stems = Stems([phrase])
        withdraw(space, (_doubting(space, stems) | _hiding(space, stems)).values())
        with space.vault.transaction():
            editing.set_correction(space.vault, phrase, "never_hide")
            for entry in entries:
                editing.retract(space.vault, entry)
        space.audit.write([Event("never_hide", counts=Counter(entry.entity.type for entry in entries))])
        return rebuild(space)


def undo(space: Workspace, phrase: str) -> Summary:
    """Take back an always-hide or a never-hide."""
    phrase = _checked(phrase)
    stems = Stems([phrase])
    with space.writing():
        with space.vault.transaction():
            if not editing.drop_correction(space.vault, phrase):
                raise NotFound("no correction has these words; see `pii-mask quarantine corrections`")
            showing = {record.id: record for record, _ in _showing(space, stems)}
            withdraw(space, (showing | _doubting(space, stems) | _hiding(space, stems)).values())
        space.audit.write([Event("undone")])
        return rebuild(space)


def merge(space: Workspace, kept: str, other: str) -> Summary:
    """Two labels are one person, or one organisation: `other` is written as `kept` from now on."""
    with space.writing():
        first, second = (_current(space, one_entry(space, query)) for query in (kept, other))
        if first.entity.type != second.entity.type:
            raise NotFound("only labels of one type can be merged")
        if first.n == second.n:
            raise NotFound("these are one label already")
        withdraw(space, space.ledger.using(labels_of([second])))
        with space.vault.transaction():
            editing.merge(space.vault, first, second)
        space.audit.write([Event("merged", counts={first.entity.type: 2})])
        return rebuild(space)


def one_entry(space: Workspace, query: str) -> Entry:
    entries = editing.find(space.vault, query, exact=True)
    if not entries:
        raise NotFound("the vault holds no such label or value; look for it with `pii-mask vault find`")
    if len(entries) > 1:
        raise NotFound(f"that fits several labels; name one of {', '.join(entry.label for entry in entries[:20])}")
    return entries[0]


def labels_of(entries: Iterable[Entry]) -> list[str]:
    return [label_name(entry.entity.type, entry.n) for entry in entries]


def _current(space: Workspace, entry: Entry) -> Entry:
    n = editing.current_number(space.vault, entry)
    if not n or not (current := space.vault.entry(entry.entity.type, n)):
        raise NotFound(f"{entry.label} was retracted, so it cannot be merged")
    return current


def _checked(phrase: str) -> str:
    phrase = " ".join(phrase.split())
    if not any(map(str.isalnum, phrase)) or phrase != phrase.encode(errors="replace").decode():
        raise NotFound("give words or digits, as text in UTF-8")
    return phrase


def _says_no_more(entry: Entry, phrase: str) -> bool:
    """Allowing the word «Мороз» says nothing about «Анна Мороз»."""
    return entry.entity.type != "PERSON" or len(entry.entity.original.split()) <= len(phrase.split())


def _published_text(space: Workspace, record: Record) -> str | None:
    try:
        return text_shown((space.green / (record.output or "")).read_bytes(), record.output or "")
    except OSError:
        return None


def _doubting(space: Workspace, stems: Stems) -> dict[int | None, Record]:
    """The files that the gate or the policy may have held over these words."""
    return {
        record.id: record
        for record in space.ledger.select("status != 'green'")
        if "blocked" in record.causes
        or any(stems.occur_in(" ".join([hold.excerpt, *hold.words])) for hold in space.ledger.holds(record))
    }


def _hiding(space: Workspace, stems: Stems) -> dict[int | None, Record]:
    """The files that may hide these words: behind a label, removed outright, or behind an opaque name."""
    similar = (entry for entry in space.vault.entries() if stems.occur_in(entry.entity.original))
    labelled = space.ledger.using([UNLABELLED, *labels_of(similar)])
    named = (record for record in space.ledger.select() if stems.occur_in(record.name))
    return {record.id: record for record in [*labelled, *named]}


def _showing(space: Workspace, stems: Stems) -> Iterator[tuple[Record, str]]:
    """The published files that may show these words, each with its text."""
    for record in space.ledger.select("output NOT NULL AND NOT stale"):
        text = _published_text(space, record)
        if text is None or stems.occur_in(text):
            yield record, text or ""
