"""The one schema of a preset and of a user's policy.yaml."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import yaml

VERSION = 1
TYPES = (
    *("PERSON", "ORG", "PHONE", "EMAIL", "TG", "URL", "ADDRESS", "DOB", "INN", "OGRN", "KPP", "SNILS", "PASSPORT"),
    *("DOC", "CARD", "ACCOUNT", "IBAN", "VAT", "UID", "IP", "LOC"),
)
ACTIONS = ("mask", "block", "allow")
MODES = ("labels", "partial", "remove")
ORGANISATION_RULES = ("legal_form", "named", "employers")
PRESETS = ("default", "transcript", "resume", "accounting", "official")
AUTO = "auto"

Changes = Mapping[str, Any]
"""The checked content of a policy file: only the keys that it sets."""


class PolicyError(ValueError):
    """A policy, or a flag that changes one, is wrong. The message names the key."""


@dataclass(frozen=True)
class Policy:
    """What to hide in one document, and how. docs/policy.md explains each key."""

    name: str
    description: str = ""
    cues: tuple[str, ...] = ()
    types: Mapping[str, str] = field(default_factory=dict)
    mode: str = "labels"
    modes: Mapping[str, str] = field(default_factory=dict)
    organisations: str = "named"
    speakers: bool = False
    ner: bool = True
    max_withheld_percent: int = 40
    always_hide: tuple[str, ...] = field(default=(), repr=False)
    never_hide: tuple[str, ...] = field(default=(), repr=False)
    known_people: tuple[str, ...] = field(default=(), repr=False)
    known_organisations: tuple[str, ...] = field(default=(), repr=False)

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The types that may not reach GREEN."""
        return frozenset(type for type, action in self.types.items() if action != "allow")

    def mode_of(self, type: str) -> str:
        return self.modes.get(type, self.mode)

    def changed(self, changes: Changes) -> Policy:
        """Lists grow, tables are updated type by type, and anything else is replaced."""
        merged: dict[str, Any] = {}
        for key, value in changes.items():
            old = getattr(self, key)
            merged[key] = (
                {**old, **value} if isinstance(old, dict) else old + value if isinstance(old, tuple) else value
            )
        return replace(self, **merged)


@cache
def preset(name: str) -> Policy:
    if name not in PRESETS:
        raise PolicyError(f"unknown preset '{name}'; choose one of: {AUTO}, {', '.join(PRESETS)}")
    base = Policy(name) if name == "default" else replace(preset("default"), name=name)
    return base.changed(parse_changes(files("presets").joinpath("policies", f"{name}.yaml").read_text("utf-8")))


def parse_changes(text: str) -> Changes:
    """Check a policy file's text. Errors give a key or a line number, never a list's entry."""
    try:
        content = yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise PolicyError(f"not valid YAML{where}; check the indentation and the quotes") from None
    if not isinstance(content, dict):
        raise PolicyError("a policy is a list of 'key: value' lines, such as 'types: {CARD: block}'")
    return check_changes(content)


def check_changes(content: Mapping[str, Any]) -> Changes:
    changes = {key.lower(): value for key, value in content.items() if value != ""}
    if str(changes.pop("version", VERSION)) != str(VERSION):
        raise PolicyError(f"only policy version {VERSION} is known; upgrade pii-mask or correct 'version'")
    return {key: _check(key, value) for key, value in changes.items()}


def check_type(name: str) -> str:
    if (type := name.strip().upper()) not in TYPES:
        raise PolicyError(f"unknown type '{name}'; the types are {', '.join(TYPES)}")
    return type


def _check(key: str, value: Any) -> Any:
    match key, value:
        case "types" | "modes", dict():
            choices = ACTIONS if key == "types" else MODES
            return {check_type(type): _choice(f"{key}.{type}", choice, choices) for type, choice in value.items()}
        case "types" | "modes", _:
            raise PolicyError(f"'{key}' takes one 'TYPE: choice' line for each type")
        case "mode", _:
            return _choice(key, value, MODES)
        case "organisations", _:
            return _choice(key, value, ORGANISATION_RULES)
        case "speakers" | "ner", _:
            return _choice(key, value, ("true", "false", "yes", "no")) in ("true", "yes")
        case "max_withheld_percent", _:
            if not str(value).isdecimal() or len(str(value)) > 3 or int(value) > 100:
                raise PolicyError(f"'{key}' takes a whole number from 0 to 100")
            return int(value)
        case "description", _:
            return str(value).strip()
        case "always_hide" | "never_hide" | "known_people" | "known_organisations" | "cues", _:
            entries = [value] if isinstance(value, str) else value
            if not isinstance(entries, list | tuple) or not all(isinstance(entry, str) for entry in entries):
                raise PolicyError(f"'{key}' takes a list of words or phrases; put quotes round one with a colon")
            return tuple(entry.strip() for entry in entries if entry.strip())
    if key.upper() in TYPES:
        raise PolicyError(f"'{key.upper()}' belongs under 'types:'")
    known = ", ".join(name for name in Policy.__dataclass_fields__ if name != "name")
    raise PolicyError(f"unknown key '{key}'; the keys are version, {known}")


def _choice(key: str, value: Any, choices: tuple[str, ...]) -> str:
    if (choice := str(value).strip().lower()) not in choices:
        raise PolicyError(f"'{key}' takes one of: {', '.join(choices)}")
    return choice
