"""From the choice of a model to a native detector."""

from functools import cache
from typing import Literal

from . import _native
from ._arguments import FilePath, file_path

Detail = Literal["normal", "fine"]

MODELS: tuple[str, ...] = tuple(_native.MODELS)
"""The names of the built-in models. The first is the default."""
DEFAULT_MODEL = MODELS[0]


def native_detector(model: FilePath, detail: Detail) -> _native.Detector:
    """A built-in model is loaded once. A file is read every time, since it may have been trained again."""
    if isinstance(model, str) and model in MODELS:
        return _built_in(model, detail)
    return _native.Detector(file_path(model), detail)


@cache
def _built_in(name: str, detail: Detail) -> _native.Detector:
    return _native.Detector(name, detail)
