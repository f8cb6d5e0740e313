"""Where things are kept."""

from pathlib import Path


def vault_path(red: Path) -> Path:
    return red / ".pii-mask" / "vault.sqlite"
