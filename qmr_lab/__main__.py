"""``python -m qmr_lab`` is ``qmr-lab``."""

from .cli import main

if __name__ == "__main__":
    main()
