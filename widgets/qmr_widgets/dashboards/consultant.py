"""The consultant: QMR's three modes, with the differential always in view."""

from functools import partial

import ipywidgets as widgets

from ..kit.layout import Dashboard, Tabs
from ..panels.case import CasePanel
from ..panels.decision import DecisionPanel
from ..panels.differential import DifferentialPanel
from ..panels.hypotheses import CritiquePanel, HypothesesPanel
from ..panels.questions import NextQuestionPanel
from ..panels.spreadsheet import SpreadsheetPanel
from ..panels.textbook import TextbookPanel
from ..panels.why import AccountsPanel, NetworkPanel, WhyPanel
from ..session import Session


def consultant(session: Session | None = None) -> Dashboard:
    """The whole consultant, on this session or a new one."""
    session = session or Session()
    panels = {
        "Ask next": NextQuestionPanel,
        "Why": WhyPanel,
        "Causes": AccountsPanel,
        "Network": NetworkPanel,
        "Hypotheses": HypothesesPanel,
        "Critique": CritiquePanel,
        "Decision": DecisionPanel,
        "Textbook": TextbookPanel,
        "Spreadsheet": SpreadsheetPanel,
    }
    tabs = Tabs({title: partial(panel, session) for title, panel in panels.items()})
    desk = widgets.Box([tabs, DifferentialPanel(session)], _dom_classes=["qmr-desk"])
    return Dashboard(CasePanel(session), desk)
