"""Pseudonymise Russian documents, and restore the names in a model's answer. docs/python.md is the manual."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.api import (
        AuditorError,
        LayoutError,
        MappingError,
        Masked,
        PolicyError,
        Restored,
        Result,
        RunError,
        mask_file,
        mask_text,
        run_batch,
        unmask,
    )

__all__ = [
    "AuditorError",
    "LayoutError",
    "MappingError",
    "Masked",
    "PolicyError",
    "Restored",
    "Result",
    "RunError",
    "mask_file",
    "mask_text",
    "run_batch",
    "unmask",
]


def __getattr__(name: str) -> Any:
    """Loaded on first use, since `pii-mask --help` imports this package too."""
    if name not in __all__:
        raise AttributeError(f"module 'pipeline' has no attribute '{name}'")
    return getattr(import_module("pipeline.api"), name)
