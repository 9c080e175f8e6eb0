"""The notebooks that may be served: QMR Lab's own, and no others."""

import json
from dataclasses import dataclass

from qmr_lab.storage import BUNDLED

NOTEBOOKS = BUNDLED / "notebooks"


@dataclass(frozen=True)
class Page:
    """All but the path comes from the notebook's metadata, under "qmr"."""

    path: str
    title: str
    summary: str
    order: int = 0
    minutes: int | None = None

    @property
    def name(self) -> str:
        return self.path.split("/")[1].removesuffix(".ipynb")

    @property
    def is_lesson(self) -> bool:
        return self.path.startswith("lessons/")


def all_pages() -> list[Page]:
    pages = [
        Page(path.relative_to(NOTEBOOKS).as_posix(), **json.loads(path.read_bytes())["metadata"]["qmr"])
        for path in NOTEBOOKS.glob("*/*.ipynb")
    ]
    return sorted(pages, key=lambda page: (page.order, page.path))
