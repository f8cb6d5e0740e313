"""What a model's folder holds. It costs nothing to import, so settings can check a folder before any work."""

from __future__ import annotations

import json
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pipeline.system.files import stamp_at
from presets.policy import TYPES

VERSION = 1
NETWORK, VOCABULARY, DESCRIPTION, WEIGHTS = "network.onnx", "vocabulary.model", "model.json", "weights.json"
FILES = (NETWORK, VOCABULARY, DESCRIPTION, WEIGHTS)


class ModelFolder(NamedTuple):
    path: Path
    digest: str = ""
    """Tells one content of a user's folder from the next."""


SHIPPED = ModelFolder(Path(__file__).with_name("shipped"))


class ModelError(Exception):
    """The model is missing, damaged or gave no sound answer, so nothing may be called clean."""


def own_model(path: Path) -> ModelFolder:
    """Raises `ModelError`."""
    check_folder(path)
    try:
        files = tuple((path / name, stamp_at((path / name).resolve())) for name in FILES)
        return ModelFolder(path.resolve(), _digest(files))
    except OSError as error:
        raise ModelError(f"it cannot be read ({error.strerror})") from None


@lru_cache(maxsize=4)
def _digest(files: tuple[tuple[Path, str | None], ...]) -> str:
    """A server makes settings for each request, so the files are read again only when their stamps change."""
    return sha256(b"".join(path.read_bytes() for path, _ in files)).hexdigest()


def check_folder(folder: Path) -> None:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise ModelError(f"it has no {missing[0]}")
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        version, (harmless, *types) = description["version"], description["classes"]
    except (OSError, ValueError, LookupError, TypeError):
        raise ModelError(f"its {DESCRIPTION} cannot be read") from None
    if version != VERSION:
        raise ModelError(f"only models of format {VERSION} are known")
    if harmless or not types or not all(type in TYPES for type in types):
        raise ModelError('its classes must be "", and then types of personal data')
