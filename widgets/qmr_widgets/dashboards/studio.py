"""The studio: change the knowledge base on the left, and see what that does on the right."""

from ..kit.layout import Dashboard, Tabs, row, stack
from ..panels.about import AboutPanel
from ..panels.assessments import AssessmentsPanel
from ..panels.case import CasePanel
from ..panels.changes import ChangesPanel
from ..panels.cohort import CohortPanel
from ..panels.editor import EditorPanel
from ..panels.evaluate import EvaluatePanel
from ..panels.evoking import EvokingPanel
from ..panels.fit import FitPanel
from ..panels.history import HistoryPanel
from ..panels.internist import InternistPanel
from ..panels.mappings import MappingsPanel
from ..panels.patient import PatientPanel
from ..panels.sensitivity import SensitivityPanel
from ..panels.side_by_side import SideBySidePanel
from ..panels.source import SourcePanel
from ..panels.updates import UpdatesPanel
from ..session import Session


def studio(session: Session | None = None) -> Dashboard:
    """The whole studio, on this session or a new one. Undo and download stay in view as the page scrolls."""
    session = session or Session()

    def patient() -> CasePanel:
        panel = CasePanel(session)
        panel.source.layout.display = "none"  # the toolbar chooses the knowledge base
        return panel

    def evaluate() -> EvaluatePanel:
        panel = EvaluatePanel(session)
        panel.cases.on_msg(lambda _, message, buffers: "key" in message and effects.turn_to("Side by side"))
        return panel

    changes = Tabs(
        {
            "Mappings": lambda: MappingsPanel(session),
            "Edit": lambda: EditorPanel(session),
            "Cohort": lambda: CohortPanel(session),
            "Case": patient,
            "INTERNIST-1": lambda: InternistPanel(session),
            "Changes": lambda: ChangesPanel(session),
            "About": lambda: AboutPanel(session),
        }
    )
    effects = Tabs(
        {
            "Evaluate": evaluate,
            "Side by side": lambda: stack(PatientPanel(session), SideBySidePanel(session)),
            "Sensitivity": lambda: stack(PatientPanel(session), SensitivityPanel(session)),
            "Fit": lambda: FitPanel(session),
            "Assess imports": lambda: AssessmentsPanel(session),
            "Local updates": lambda: UpdatesPanel(session),
            "Evoking strengths": lambda: EvokingPanel(session),
        }
    )
    session.follow(("focus",), lambda: changes.turn_to("Edit") if session.state.focus else None)
    toolbar = row(SourcePanel(session), HistoryPanel(session)).add_class("qmr-toolbar")
    return Dashboard(toolbar, row(changes, effects).add_class("qmr-halves")).add_class("qmr-studio")
