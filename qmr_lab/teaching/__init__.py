"""The lessons' arithmetic, laid out as tables that a student can check by hand. Rows carry names, not ids."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
