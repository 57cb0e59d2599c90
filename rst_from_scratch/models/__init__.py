"""What a network must offer, the table of kinds, and loading and saving models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rst_from_scratch.models.model_file import KINDS, Model, Network, english, load_model, save_model

__all__ = ["KINDS", "Model", "Network", "english", "load_model", "save_model"]


def __getattr__(name: str) -> Any:
    """Late, so that the papers' commands can save a file without loading the fast twins."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("rst_from_scratch.models.model_file"), name)
