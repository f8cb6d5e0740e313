"""What the user asked of a run: a preset, changes to it, and the output format."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from extractors import decode, extract
from extractors.causes import Unreadable
from presets.policy import AUTO, TYPES, Changes, Policy, PolicyError, check_changes, check_type, parse_changes, preset

DETECTOR_VERSION = 1
"""Raise this with any change that can alter GREEN, so that existing files are built again."""
FORMATS = ("markdown", "native")


@dataclass(frozen=True)
class Settings:
    preset: str = AUTO
    changes: tuple[Changes, ...] = field(default=(), repr=False)
    """Applied to the preset in order."""
    format: str = "markdown"

    def policy(self, name: str) -> Policy:
        if name not in self._policies:
            policy = preset(name)
            for changes in self.changes:
                policy = policy.changed(changes)
            self._policies[name] = policy
        return self._policies[name]

    def changed(self, **keys: object) -> Settings:
        """These settings with more policy keys, such as `never_hide=[...]`."""
        return replace(self, changes=(*self.changes, check_changes(keys)))

    @cached_property
    def fingerprint(self) -> str:
        """Differs whenever the same file could give another result."""
        described = json.dumps([DETECTOR_VERSION, asdict(self)], sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()

    @cached_property
    def _policies(self) -> dict[str, Policy]:
        return {}


def make_settings(
    *,
    preset: str = AUTO,
    policy: Path | None = None,
    types: Iterable[str] | None = None,
    ner: bool = True,
    mode: str | None = None,
    format: str = "markdown",
    names: Path | None = None,
    org_dict: Path | None = None,
) -> Settings:
    """Settings from the masking flags, which win over the policy file. Raises `PolicyError`."""
    if format not in FORMATS:
        raise PolicyError(f"unknown format '{format}'; choose one of: {', '.join(FORMATS)}")
    settings = Settings(preset, (_read_policy(policy),) if policy else (), format)
    base = settings.policy("default" if preset == AUTO else preset)
    flags: dict[str, object] = {}
    if types is not None:
        chosen = {check_type(type) for type in types if type.strip()}
        if not chosen:
            raise PolicyError("the list of types is empty; name at least one, such as PERSON,PHONE")
        flags["types"] = {
            type: "allow" if type not in chosen else "block" if base.types[type] == "block" else "mask"
            for type in TYPES
        }
    if not ner:
        flags["ner"] = "false"
    if mode:
        flags["mode"] = mode
    if names:
        flags["known_people"] = _read_list(names, "PERSON", "--names")
    if org_dict:
        flags["known_organisations"] = _read_list(org_dict, "ORG", "--org-dict")
    return settings.changed(**flags) if flags else settings


def _read(path: Path, what: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise PolicyError(f"cannot read the {what} file: {error.strerror}; check its path") from None


def _read_policy(path: Path) -> Changes:
    try:
        return parse_changes(decode(_read(path, "policy")))
    except Unreadable:
        raise PolicyError("the policy file is not text; save it as UTF-8 YAML") from None
    except PolicyError as error:
        raise PolicyError(f"policy file: {error}") from None


def _read_list(path: Path, type: str, flag: str) -> list[str]:
    from pipeline.detect.rosters import roster_entries

    try:
        entries = roster_entries(extract(_read(path, flag), path.name), type)
    except Unreadable as error:
        raise PolicyError(f"cannot read the {flag} file: {error}. {error.cause.advice}") from None
    if not entries:
        raise PolicyError(f"the {flag} file lists nothing; give one entry a line, or a table with a header")
    return entries
