"""The workbench: one case, the methods side by side, and the numbers behind them."""

from ..kit.layout import Dashboard, Tabs
from ..panels.case import CasePanel
from ..panels.convergence import ConvergencePanel
from ..panels.internist import InternistPanel
from ..panels.mappings import MappingsPanel
from ..panels.priors import PriorsPanel
from ..panels.side_by_side import SideBySidePanel
from ..panels.stages import StagesPanel
from ..session import Session


def workbench(session: Session | None = None) -> Dashboard:
    """The whole workbench, on this session or a new one."""
    session = session or Session()
    return Dashboard(
        CasePanel(session),
        SideBySidePanel(session),
        Tabs(
            {
                "Mappings": lambda: MappingsPanel(session),
                "Priors": lambda: PriorsPanel(session),
                "ITB's stages": lambda: StagesPanel(session),
                "Simulation's convergence": lambda: ConvergencePanel(session),
                "INTERNIST-1": lambda: InternistPanel(session),
            }
        ),
    )
