"""R's model-selection methods in Python, with R's names, defaults and numbers."""

import lazy_loader

# __init__.pyi lists the public names. Each is imported on first use, so that importing is quick.
_imported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name in __all__ or name.startswith("_"):
        return _imported(name)
    from pyimpl._unported import lacking

    raise lacking(__name__, name, __all__)
