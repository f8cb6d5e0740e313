"""`quarantine`: see what was held, and correct it."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, Any

from pipeline.cli.errors import OK, UsageError
from pipeline.cli.owner import add_command, add_group, change, opened, wants_json

if TYPE_CHECKING:
    from pipeline.folders.workspace import Workspace
    from pipeline.outcome import Hold

_FILE = "its number in the list, or its name"
_STICKS = "from now on (`pii-mask quarantine undo WORDS` takes it back)."


def register(commands: Any) -> None:
    actions = add_group(commands, "quarantine", _list, "see what was held and why, and correct or release it")
    add_command(actions, "list", _list, "list the quarantined and the partial files (the default)")
    add_command(actions, "show", _show, "show the doubtful words in their place").add_argument("file", help=_FILE)
    retry = add_command(actions, "retry", _retry, "build held files again")
    retry.add_argument("files", nargs="*", metavar="FILE", help=f"{_FILE} (default: all that are held)")
    release = add_command(actions, "release", _release, "publish a file's doubtful places, on your word")
    release.add_argument("files", nargs="+", metavar="FILE", help=_FILE)
    for name, handler, help in (
        ("hide", _hide, "always hide a word or phrase"),
        ("allow", allow, "never hide a word or phrase"),
        ("undo", _undo, "take back a `hide` or an `allow`"),
    ):
        add_command(actions, name, handler, help).add_argument("words", nargs="+", metavar="WORD")
    add_command(actions, "corrections", _corrections, "list what is always or never hidden")


def allow(args: argparse.Namespace) -> int:
    from pipeline.folders.owner.corrections import never_hide

    return change(args, lambda space: never_hide(space, " ".join(args.words)), f"Never hidden {_STICKS}")


def _hide(args: argparse.Namespace) -> int:
    from pipeline.folders.owner.corrections import always_hide
    from pipeline.vault.editing import as_label

    if as_label(phrase := " ".join(args.words)):
        raise UsageError("that is a label, which is hidden already; give the words themselves")
    return change(args, lambda space: always_hide(space, phrase), f"Always hidden {_STICKS}")


def _undo(args: argparse.Namespace) -> int:
    from pipeline.folders.owner.corrections import undo

    return change(args, lambda space: undo(space, " ".join(args.words)), "The correction is taken back.")


def _retry(args: argparse.Namespace) -> int:
    from pipeline.folders.owner.held_files import held_files, retry

    return change(args, lambda space: retry(space, _ids(space, args.files) or [each.id for each in held_files(space)]))


def _release(args: argparse.Namespace) -> int:
    from pipeline.folders.owner.held_files import release

    return change(args, lambda space: release(space, _ids(space, args.files)), "Released; the audit log records it.")


def _ids(space: Workspace, references: list[str]) -> list[int | None]:
    from pipeline.folders.owner.held_files import find_file

    return [find_file(space, reference).id for reference in references]


def _list(args: argparse.Namespace) -> int:
    from pipeline.cli.display import as_json
    from pipeline.cli.terminal import print_json, print_table
    from pipeline.folders.owner.held_files import held_files
    from pipeline.folders.progress import Result

    with opened(args) as space:
        records = held_files(space)
    if wants_json(args):
        for record in records:
            print_json(as_json(Result.of(record)))
    elif records:
        print_table(("File", "Status", "Source", "Reason"), ((r.id, r.status, r.name, r.reason) for r in records))
        print("Look at one with: pii-mask quarantine show FILE")
    else:
        print("Nothing is held.")
    return OK


def _show(args: argparse.Namespace) -> int:
    from dataclasses import asdict

    from pipeline.cli.display import as_json
    from pipeline.cli.terminal import print_json
    from pipeline.folders.owner.held_files import find_file
    from pipeline.folders.progress import Result
    from pipeline.folders.quarantine_notes import MAX_PLACES, next_steps, printable

    with opened(args) as space:
        record = find_file(space, args.file)
        holds = space.ledger.holds(record)
    if wants_json(args):
        print_json(as_json(Result.of(record)) | {"holds": [asdict(hold) for hold in holds]})
        return OK
    print(printable(f"File {record.id}, {record.status}: {' -> '.join(filter(None, [record.name, record.output]))}"))
    for hold in holds[:MAX_PLACES]:
        _print_hold(hold)
    if len(holds) > MAX_PLACES:
        print(f"\nThere are {len(holds) - MAX_PLACES} more; --json gives them all.")
    print(*(["", *next_steps(record)] if holds else ["Nothing of it is held."]), sep="\n")
    return OK


def _print_hold(hold: Hold) -> None:
    from rich.text import Text

    from pipeline.cli.terminal import console
    from pipeline.folders.quarantine_notes import marked, printable

    print(f"\n{printable(': '.join(filter(None, [hold.place, hold.summary])))}")
    if hold.words:
        text = Text(f"  {printable(marked(hold))}")
        text.highlight_regex(r">>.*?<<", "bold red")
        console().print(text, soft_wrap=True)
    if hold.code != "doubt":
        print(f"  {hold.advice}")


def _corrections(args: argparse.Namespace) -> int:
    from pipeline.cli.terminal import print_json, print_table

    with opened(args) as space:
        corrections = space.vault.corrections()
    if wants_json(args):
        print_json({"always_hide": [], "never_hide": []} | corrections)
    elif corrections:
        rows = ((kind.replace("_", " "), phrase) for kind, phrases in corrections.items() for phrase in phrases)
        print_table(("Correction", "Words"), rows)
    else:
        print("There are no corrections.")
    return OK
