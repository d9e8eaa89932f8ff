"""Does this Python give the same numbers as R, and if not, why not?"""

import lazy_loader

# __init__.pyi lists the public names. Each is imported on first use, so that importing is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
