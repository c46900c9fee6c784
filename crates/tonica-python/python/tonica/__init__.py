"""Tells the musical key of a recording, and where it changes.

>>> estimate = tonica.detect("examples/piece.ogg")
>>> print(estimate.key, estimate.key.camelot)
A minor 8A

`detect` takes a file or an array, `detect_files` takes many files, and `Live` follows audio as it plays.
`cqt`, `stft`, `hpcp`, `chroma` and `beats` give features, and `tonica.mirex` scores answers against labels.
"""

# The `tonica` command imports this package too, and must start quickly. So the names are imported when one is
# first used, and not even `typing` is imported here.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._public import *  # noqa: F403
    from ._public import __all__ as __all__
else:

    def __getattr__(name: str) -> object:
        # Python asks for a private module here before it imports it.
        if not name.startswith("_") or name in ("__all__", "__version__"):
            from . import _public

            globals().update({it: getattr(_public, it) for it in [*_public.__all__, "__all__"]})
        if name not in globals():
            raise AttributeError(f"module 'tonica' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), *globals()]
