"""How a run looks: progress on a terminal, JSON lines, or a plain log that names files by number only."""

from __future__ import annotations

import sys
from dataclasses import fields
from typing import TYPE_CHECKING, Self

from pipeline.cli.terminal import STYLES, console, print_json, print_table
from pipeline.folders.ledger import Record
from pipeline.folders.progress import Listener, Result, Summary, exposure_message
from pipeline.folders.quarantine_notes import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_KEYS = [each.name for each in fields(Result)]
_GREEN_LINES = 30
"""After this many, a terminal lists only the files that need attention."""


class Display(Listener):
    def __init__(self, as_json: bool, *, watching: bool = False) -> None:
        self._json, self._watching = as_json, watching
        self._terminal = sys.stdout.isatty()
        self._progress: Progress | None = None
        self._green_lines = 0
        self._told: set[int | None] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop_progress()

    def stage(self, name: str, total: int) -> None:
        if not total or not sys.stderr.isatty():
            self._stop_progress()
            return
        if not self._progress:
            from rich.progress import Progress

            self._progress = Progress(console=console(stderr=True), transient=True, redirect_stdout=False)
            self._task = self._progress.add_task(name)
            self._progress.start()
        self._progress.reset(self._task, total=total, description=name)

    def advance(self, amount: int) -> None:
        if self._progress:
            self._progress.advance(self._task, amount)

    def result(self, result: Result) -> None:
        self._stop_progress()
        if self._watching and result.unchanged and result.id in self._told:
            return
        if self._watching:
            self._told.add(result.id)
        if self._json:
            print_json(as_json(result))
        elif not result.unchanged or result.status != "green":
            self._print_line(result)
        if self._watching:
            sys.stdout.flush()

    def notice(self, message: str) -> None:
        print(f"pii-mask: {message}", file=sys.stderr, flush=True)

    def exposed(self, record: Record) -> None:
        name = f" ({printable(record.output or '')})" if sys.stderr.isatty() else ""
        self.notice(exposure_message(f"file {record.id}{name}"))

    def close_with(self, summary: Summary, done: str | None = None) -> None:
        """`done` tells what an owner's command did, in place of a run's totals."""
        if self._json:
            return
        if done is not None:
            print(f"{done} Files rebuilt: {summary.files.total()}.".lstrip())
        elif summary.files:
            self._print_totals(summary)
        else:
            print("No files to process. Put documents in RED (by default ./red), or name them: pii-mask run FOLDER")
        if summary.withdrawn:
            print(f"Withdrawn and not yet rebuilt: {summary.withdrawn}.")
        if summary.files.total() > summary.files["green"]:
            print("See what was held, and why: pii-mask quarantine list")
        mention_doubts(summary.doubts)

    def _print_totals(self, summary: Summary) -> None:
        files = [(status, summary.files[status]) for status in STYLES]
        counts = sorted(summary.counts.items(), key=lambda item: (-item[1], item[0]))
        if self._terminal:
            print_table(("Files", "Count"), [*files, ("of these, unchanged", summary.unchanged)])
            print_table(("Hidden", "Count"), counts)
        else:
            print("files:", ", ".join(f"{count} {status}" for status, count in files), end="; ")
            print(f"{summary.unchanged} of these unchanged")
            print("hidden:", ", ".join(f"{type} {count}" for type, count in counts) or "nothing")

    def _print_line(self, result: Result) -> None:
        details = "".join(
            [f" ({result.preset})" if result.preset else "", f": {result.reason}" if result.reason else ""]
        )
        details += f"; doubts masked: {result.doubts}" if result.doubts else ""
        if not self._terminal:
            print(f"file {result.id}: {result.status}{details}")
            return
        self._green_lines += result.status == "green"
        if result.status != "green" or self._watching or self._green_lines <= _GREEN_LINES:
            from rich.text import Text

            names = printable(" -> ".join(filter(None, [result.source, result.output])))
            console().print(Text.assemble((f"{result.status:12}", STYLES[result.status]), names, (details, "dim")))

    def _stop_progress(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None


def mention_doubts(count: int) -> None:
    if count:
        print(f"Doubts masked: {count}. Review them: pii-mask quarantine doubts")


def as_json(result: Result) -> dict[str, object]:
    return {key: getattr(result, key) for key in _KEYS}
