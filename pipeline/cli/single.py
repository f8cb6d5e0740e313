"""`pii-mask mask` and `pii-mask unmask`: one file or a pipe."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.cli.errors import OK, WITHHELD, UsageError
from pipeline.cli.flags import add_masking_flags, options_from

if TYPE_CHECKING:
    from pipeline.outcome import Hold, MaskedDoubt, Outcome
    from pipeline.settings import Settings
    from pipeline.vault.store import Vault

_PIPE = "-"
_PIPE_NAME = "stdin"
"""With no extension, so that the content alone says what came through the pipe."""
_MAPPING_SUFFIX = ".mapping.json"
_DESCRIPTOR = re.compile(r"/dev/(?:std\w+|fd/\d+)|/proc/\w+/fd/\d+")
_SUFFIXES = (".md", "", ".txt", ".docx", ".xlsx", ".csv", ".json", ".jsonl")
"""Those that an outcome may ask for. Which one is known only once the file is read."""
_HOLDS_SHOWN = 20


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "mask",
        help="mask one file or a pipe",
        description="Mask one file: meeting.md gives meeting.masked.md and meeting.mapping.json, which restores it.",
    )
    parser.add_argument("file", metavar="FILE", help="the document, or - for standard input")
    parser.add_argument("-o", "--output", metavar="OUT", help="where to write the masked copy; - is standard output")
    parser.add_argument(
        "--mapping", type=Path, metavar="FILE", help="the mapping to start or continue (default: beside the document)"
    )
    add_masking_flags(parser)
    parser.set_defaults(handler=mask, prints_masked=True)

    parser = commands.add_parser(
        "unmask",
        help="put the real values back into a model's answer",
        description="Restore an answer in text, Markdown, JSON, CSV, DOCX or XLSX. With neither --mapping nor --red, "
        "meeting.masked.md is restored from meeting.mapping.json, and any other answer from the vault in ./red.",
    )
    parser.add_argument("file", metavar="FILE", help="the answer, or - for standard input")
    parser.add_argument("-o", "--output", metavar="OUT", help="where to write the result (default: standard output)")
    labels = parser.add_mutually_exclusive_group()
    labels.add_argument("--mapping", type=Path, metavar="FILE", help="the mapping that `pii-mask mask` wrote")
    labels.add_argument("--red", type=Path, metavar="DIR", help="the RED folder whose vault gave the labels")
    parser.add_argument("--no-inflect", action="store_true", help="leave every name in the nominative")
    parser.set_defaults(handler=unmask)


def mask(args: argparse.Namespace) -> int:
    from pipeline.folders.owner.destinations import Destination

    settings = _settings(args)
    source = _path_of(args.file)
    data = _read(source)
    mapping = args.mapping or (_mapping_beside(source) if source and not _is_stream(source) else None)
    if mapping:
        _check_writable(mapping, "mapping")
        if _is_stream(mapping):
            raise UsageError("the mapping must be an ordinary file; give --mapping another path")
        _refuse_overwriting(mapping, "mapping", document=source)
        Destination(mapping, "mapping").check(replaces_own=_is_mapping(mapping))
    if args.output is not None:
        outputs = dict.fromkeys(_SUFFIXES, _path_of(args.output))
    elif source and not _is_stream(source):
        suffixes = _SUFFIXES if settings.format == "native" else [".md"]
        outputs = {each: source.with_name(f"{source.stem}.masked{each or source.suffix}") for each in suffixes}
    else:
        outputs = dict.fromkeys(_SUFFIXES)
    for path in set(filter(None, outputs.values())):
        _check_writable(path, "output")
        _refuse_overwriting(path, "output", document=source, mapping=mapping)
        Destination(path, "output").check(masked=True, replaces_own=args.output is None)

    outcome = _process(data, source.name if source else _PIPE_NAME, settings, mapping)
    if outcome.content is None:
        _say(f"nothing was written: {outcome.reason}")
        explain_holds(outcome.holds)
        return WITHHELD
    output = outputs[outcome.suffix]
    is_archive = outcome.content.startswith(b"PK\x03\x04")
    write_output(output, outcome.content, binary=is_archive, private=False)
    if output and output.suffix.lower() in (".docx", ".xlsx", ".pdf") and not is_archive:
        _say("warning: the output is text, whatever its name; --format native keeps a DOCX or XLSX in its format")
    _report(outcome, output, mapping, settings.gives_labels(outcome.preset or "default"))
    return WITHHELD if outcome.holds else OK


def _is_mapping(path: Path) -> bool:
    """An empty file and `{}` load as mappings too, but may be somebody's documents."""
    return path.is_file() and b'"labels"' in path.read_bytes().replace(b"\0", b"")


def _settings(args: argparse.Namespace) -> Settings:
    from pipeline.places import POLICY
    from pipeline.settings import make_settings

    options = options_from(args, Path("red", POLICY))
    if options["policy"] and not args.policy:
        _say(f"using the policy in ./{options['policy']}")
    return make_settings(**options)


def _process(data: bytes, name: str, settings: Settings, path: Path | None) -> Outcome:
    """The mapping is saved before anyone can see a label that is in it."""
    from pipeline.steps.single import process
    from pipeline.vault.mapping_file import continuing
    from pipeline.vault.store import Vault

    if path is None:
        with closing(Vault()) as vault:
            return process(data, [name], settings, vault).outcome
    with continuing(path) as mapping:
        outcome = process(data, [name], settings, mapping.vault).outcome
        if outcome.content is not None and settings.gives_labels(outcome.preset or "default"):
            mapping.save()
        return outcome


def _report(outcome: Outcome, output: Path | None, mapping: Path | None, labelled: bool) -> None:
    counts = ", ".join(f"{type} {count}" for type, count in outcome.counts.items()) or "nothing found"
    _say(f"masked with the {outcome.preset} preset: {counts}")
    if output:
        _say(f"wrote {output}")
    if labelled and mapping:
        _say(f"the mapping is {mapping}; it holds the real values, so keep it private")
    elif labelled and outcome.counts:
        _say("warning: no mapping was kept, so these labels cannot be restored; add --mapping FILE to keep one")
    if outcome.left_out:
        _say(f"left out: {', '.join(outcome.left_out)}")
    explain_doubts(outcome.doubts)
    if outcome.holds:
        _say(f"part of the document was withheld: {outcome.reason}")
        explain_holds(outcome.holds)


def explain_doubts(doubts: Sequence[MaskedDoubt]) -> None:
    """As with holds, the words are shown only on a terminal."""
    if not doubts:
        return
    _say(f"doubts masked: {len(doubts)}; to keep a harmless word, add it to never_hide")
    for doubt in doubts[:_HOLDS_SHOWN]:
        words = f": {doubt.words}" if sys.stderr.isatty() else ""
        _say(f"  {doubt.place or 'text'}: {doubt.reason}, masked as {doubt.label}{words}")
    if len(doubts) > _HOLDS_SHOWN:
        _say(f"  and {len(doubts) - _HOLDS_SHOWN} more")


def explain_holds(holds: Sequence[Hold]) -> None:
    """Standard error often ends in a log, so the doubtful words are shown only on a terminal."""
    shown = [hold for hold in holds if hold.place or hold.words]
    for hold in shown[:_HOLDS_SHOWN]:
        words = f": {', '.join(hold.words)}" if hold.words and sys.stderr.isatty() else ""
        _say(f"  {hold.place or 'text'}: {hold.summary}{words}")
    if len(shown) > _HOLDS_SHOWN:
        _say(f"  and {len(shown) - _HOLDS_SHOWN} more")
    for advice in dict.fromkeys(hold.advice for hold in holds):
        _say(advice)


def unmask(args: argparse.Namespace) -> int:
    from pipeline.folders.owner.destinations import Destination
    from pipeline.restore import RestoreError, restore_file

    source, output = _path_of(args.file), _path_of(_PIPE if args.output is None else args.output)
    # Read first: in `mask - | model | unmask -` the mapping is complete only once the answer has come.
    data = _read(source)
    store, vault = _open_labels(args.mapping, args.red, source)
    with closing(vault):
        if output:
            _check_writable(output, "output")
            _refuse_overwriting(output, "output", answer=source, **{"mapping or vault": store})
            Destination(output, "restored text", args.red).check()
        # An answer from a pipe has no name of its own to tell its format.
        name = source.name if source else output.name if output else _PIPE_NAME
        try:
            result = restore_file(data, name, vault, inflect=not args.no_inflect)
        except RestoreError as error:
            raise UsageError(str(error)) from None
    write_output(output, result.content, binary=result.binary, private=True)
    if result.unknown:
        _say(
            f"warning: {result.unknown} of {result.unknown + result.restored} labels are unknown and became "
            "[неизвестное значение]; the model invented them, or they come from another mapping or vault"
        )
    return OK


def _open_labels(mapping: Path | None, red: Path | None, answer: Path | None) -> tuple[Path, Vault]:
    from pipeline.places import vault_path
    from pipeline.vault.mapping_file import MappingFile
    from pipeline.vault.store import Vault

    if not mapping and not red:
        mapping = _guess_mapping(answer, vault_path(Path("red")).is_file())
        _say(f"restoring from {mapping or 'the vault in ./red'}")
    if mapping:
        if not mapping.exists() or mapping.is_dir():
            raise UsageError("there is no such mapping file; give the one that `pii-mask mask` wrote")
        return mapping, MappingFile(mapping).vault
    path = vault_path(red or Path("red"))
    if not path.is_file():
        raise UsageError("that folder has no vault; give the RED folder that `pii-mask run` or `watch` was given")
    return path, Vault(path, read_only=True)


def _guess_mapping(answer: Path | None, has_vault: bool) -> Path | None:
    """None is the vault. Every mapping has its own [PERSON_1], so a wrong guess would name the wrong people."""
    if answer and (beside := _mapping_beside(answer)).is_file():
        return beside
    if any((answer.parent if answer else Path()).glob(f"*{_MAPPING_SUFFIX}")):
        raise UsageError("cannot tell which labels this answer uses; add --mapping FILE or --red DIR")
    if not has_vault:
        raise UsageError("there is no mapping beside the answer and no vault in ./red; add --mapping FILE or --red DIR")
    return None


def _mapping_beside(document: Path) -> Path:
    return document.with_name(document.stem.removesuffix(".masked") + _MAPPING_SUFFIX)


def _path_of(argument: str) -> Path | None:
    return None if argument == _PIPE else Path(argument)


def _read(source: Path | None) -> bytes:
    from extractors.limits import MAX_FILE_BYTES

    if source and source.is_dir():
        raise UsageError("this is a folder; give one file, or mask a folder with `pii-mask run FOLDER`")
    if not source and sys.stdin is None:
        raise UsageError("standard input is closed; give a file")
    try:
        with source.open("rb") if source else nullcontext(sys.stdin.buffer) as stream:
            data: bytes = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read the input file: {error.strerror}; check its path") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"the input is larger than {MAX_FILE_BYTES >> 20} MB; split it into smaller files")
    return data


def _check_writable(path: Path, what: str) -> None:
    if path.is_dir():
        raise UsageError(f"the {what} path is a folder; give a file's name")
    if not path.parent.is_dir():
        raise UsageError(f"the folder for the {what} does not exist; create it or give another path")


def _refuse_overwriting(path: Path, what: str, **others: Path | None) -> None:
    for name, other in others.items():
        if other and (path.samefile(other) if path.is_file() and other.is_file() else _same_place(path, other)):
            raise UsageError(f"the {what} would overwrite the {name}; give it another path")


def _same_place(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def write_output(output: Path | None, content: bytes, *, binary: bool, private: bool) -> None:
    from pipeline.system.files import write_whole

    if output is None:
        if binary and sys.stdout.isatty():
            raise UsageError("the result is a DOCX or XLSX file; add -o FILE")
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    elif _is_stream(output):
        with output.open("ab") as stream:
            stream.write(content)
    else:
        write_whole(output, content, private=private)


def _is_stream(path: Path) -> bool:
    """A device, a pipe or an open descriptor such as /dev/stdout, which is written to and never replaced."""
    return _DESCRIPTOR.fullmatch(str(path)) is not None or (path.exists() and not path.is_file())


def _say(message: str) -> None:
    """A file's name or a document's word must not be able to drive the terminal."""
    print("pii-mask:", "".join(char if char.isprintable() else "?" for char in message), file=sys.stderr)
