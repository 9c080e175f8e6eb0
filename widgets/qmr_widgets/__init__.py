"""The panels and charts of QMR Lab. Nothing here computes a probability: qmr_lab does."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
