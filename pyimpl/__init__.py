"""R's model-selection methods in Python, with R's names, defaults and numbers."""

import lazy_loader

# __init__.pyi lists the public names. Each is imported on first use, so that importing is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
