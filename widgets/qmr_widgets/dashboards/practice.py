"""Practice: a hidden patient, and after the student has committed, the model's reasoning."""

from ..kit.layout import Dashboard, Tabs, stack
from ..kit.text import Prose, html
from ..panels.practice import PracticePanel
from ..panels.source import SourcePanel
from ..panels.why import AccountsPanel, WhyPanel
from ..session import Session

RULES = (
    "<b>How to play</b><ul><li>Read the complaints. Ask, examine and test: each finding costs points.</li>"
    "<li>Name the diseases that you suspect, each with a probability. A patient may have several, so they "
    "need not add up to 100%.</li><li>Commit. A disease that you put at 100% earns 100 points if the patient "
    "has it, and loses 100 if not. At 50% it earns 75 or loses 25. Saying what you really believe earns most "
    "on average.</li></ul>"
)


def practice(session: Session | None = None) -> Dashboard:
    """The whole practice page, on this session or a new one."""
    session = session or Session()
    game, reasons = PracticePanel(session), stack()
    views = Tabs(
        {
            "The model's reasons": lambda: WhyPanel(session),
            "What caused each finding": lambda: AccountsPanel(session),
        }
    )

    def reveal() -> None:
        reasons.children = [views] if session.case.diagnoses else []

    session.follow(("case",), reveal)
    reveal()
    return Dashboard(stack(SourcePanel(session), Prose(html(RULES))), game, reasons)
