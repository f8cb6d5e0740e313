"""What is installed: our own code and data, and the libraries that have a say in GREEN."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from pipeline.system.files import stamp_of

_HOME = Path(__file__).parents[2]
_PACKAGES = ("extractors", "pipeline", "presets")
# Only what cannot alter GREEN is named, so that a new file or library counts by itself.
_FOLDERS_WITHOUT_A_SAY = tuple(f"pipeline/{name}" for name in ("activity", "chat", "cli", "proxy", "restore", "server"))
_LIBRARIES_WITHOUT_A_SAY = frozenset({"rich", "watchdog"})
_BROUGHT_BY_OTHERS = frozenset({"navec", "pymorphy3-dicts-ru", "razdel", "slovnet"})


@cache
def digest() -> str:
    """By content, so it is the same on every machine with the same release. Reads every file, models included."""
    whole = hashlib.sha256(repr([sys.version_info[:2], _libraries()]).encode())
    for name in sorted(_files()):
        with open(_HOME / name, "rb") as file:
            whole.update(os.fsencode(name) + b"\0" + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


@cache
def stamp() -> str:
    """Reads no file. While it stays the same, so does `digest`."""
    files = [(name, stamp_of(os.stat(_HOME / name))) for name in sorted(_files())]
    return hashlib.sha256(ascii([sys.version, files, _installed()]).encode()).hexdigest()


def _files() -> Iterator[str]:
    waiting = list(_PACKAGES)
    while waiting:
        folder = waiting.pop()
        with os.scandir(_HOME / folder) as entries:
            for entry in entries:
                name = f"{folder}/{entry.name}"
                if entry.name.startswith((".", "__pycache__")) or name in _FOLDERS_WITHOUT_A_SAY:
                    continue
                if entry.is_dir():
                    waiting.append(name)
                elif entry.is_file():
                    yield name


def _installed() -> list[str]:
    """The folders of all libraries' metadata, whose names hold their versions."""
    names: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            names.update(name for name in os.listdir(folder or ".") if name.endswith((".dist-info", ".egg-info")))
    return sorted(names)


def _libraries() -> list[str]:
    from importlib import metadata

    try:
        required = [each for each in metadata.requires("pii-mask") or () if "extra ==" not in each]
    except metadata.PackageNotFoundError:
        return _installed()
    names = {re.split(r"[^\w.-]", each)[0].lower() for each in required}
    versions = []
    for name in sorted((names | _BROUGHT_BY_OTHERS) - _LIBRARIES_WITHOUT_A_SAY):
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{name} {metadata.version(name)}")
    return versions
