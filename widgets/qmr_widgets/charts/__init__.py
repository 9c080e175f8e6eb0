"""Altair charts. Each is a function of one table from qmr_lab, so a panel can swap its rows."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
