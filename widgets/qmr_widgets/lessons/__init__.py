"""What lessons are made of: predictions, exercises, worked tables, diagrams and one panel of sliders."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
