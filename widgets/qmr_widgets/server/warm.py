"""Do the slow things before a visitor asks: compile, build caches, import."""

import qmr_lab as qmr
import qmr_widgets

from ..kit.chart import prepare, vega_bundle
from ..session import Session


def warm_machine(kb: str) -> None:
    """Once, before serving. It refuses a knowledge base that does not load."""
    qmr.load_kb(kb)
    qmr.load_kb("rare-disease")
    vega_bundle()
    small = qmr.load_kb("chest-pain")
    for method in ("exact", "mcmc", "quickscore"):
        qmr.diagnose(small, qmr.Case(small.cases[0].present[:3]), method)
    qmr.diagnose(small, small.cases[0], "simulation", markov_blanket=True)


def warm_kernel() -> None:
    """In each kernel, while it waits for its visitor. Not the studio, whose statistics cost each 30 MB."""
    _ = qmr_widgets.workbench, qmr_widgets.consultant
    for chart in ("side_by_side_chart", "frequency_chart", "import_chart"):
        prepare(getattr(qmr_widgets.charts, chart))
    session = Session()
    for method in ("simulation", "auto"):
        session.result(session.state, method)
