"""What the owner's commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.cli.errors import OK, WITHHELD
from pipeline.cli.flags import add_owner_flags

if TYPE_CHECKING:
    from pipeline.folders.progress import Summary
    from pipeline.folders.workspace import Workspace


def add_command(
    commands: Any, name: str, handler: Callable[[argparse.Namespace], int], help: str
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.")
    add_owner_flags(parser)
    parser.set_defaults(handler=handler)
    return parser


def add_group(commands: Any, name: str, help: str) -> Any:
    """Its flags may stand before the action as well as after it."""
    parser = commands.add_parser(name, help=help)
    add_owner_flags(parser)
    return parser.add_subparsers(title="actions", metavar="ACTION", required=True)


@contextmanager
def opened(args: argparse.Namespace, *, create: bool = False) -> Iterator[Workspace]:
    from pipeline.cli.display import Display
    from pipeline.folders.workspace import Workspace

    red, green = getattr(args, "red", Path("red")), getattr(args, "green", None)
    with Display(wants_json(args)) as display, Workspace(red, green, create=create, listener=display) as space:
        yield space


def wants_json(args: argparse.Namespace) -> bool:
    return "json" in args


def change(args: argparse.Namespace, action: Callable[[Workspace], Summary]) -> int:
    """Do something that rebuilds files, and show them as a run does."""
    from pipeline.cli.display import Display

    with opened(args) as space:
        summary = action(space)
    Display(wants_json(args)).close_with(summary, "Done; no file was rebuilt.")
    return OK if summary.all_green else WITHHELD
