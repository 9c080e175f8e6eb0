"""Where QMR Lab keeps things: what it ships, and what it builds once into the user's cache."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent
# A wheel carries kb/ and notebooks/ inside the package; a checkout has them beside it.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path to write a file at, which then takes the place of ``target`` in one step."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".draft-") as folder:
        draft = Path(folder) / target.name
        yield draft
        draft.replace(target)


def cache_folder() -> Path:
    return Path(os.environ.get("QMR_LAB_CACHE") or user_cache_path("qmr-lab"))


def cached(name: str, build: Callable[[Path], object]) -> Path:
    """The cache's file of this name, written by ``build`` if it is missing.

    One process builds while others wait, and a build that is killed leaves no half-written file.
    """
    target = cache_folder() / name
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.exists():
                with replacing(target) as draft:
                    build(draft)
    return target
