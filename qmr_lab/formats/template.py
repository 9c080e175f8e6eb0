"""The smallest knowledge base that shows how to write one."""

import pandas as pd

from ..case import Case
from ..knowledge.base import KnowledgeBase
from ..knowledge.settings import Settings


def template_kb() -> KnowledgeBase:
    """Two diseases, three findings and a case, to be saved as a workbook or folder and typed over."""
    kb = KnowledgeBase.from_tables(
        pd.DataFrame(
            [("influenza", "Influenza", 0.01, "Flu"), ("cold", "Common cold", 0.05, "Coryza|Head cold")],
            columns=["id", "name", "prior", "synonyms"],
        ),
        pd.DataFrame(
            [
                ("fever", "Fever", 3, "sign", 1, "Pyrexia|High temperature"),
                ("runny-nose", "Runny nose", 1, "symptom", 1, "Rhinorrhea"),
                ("flu-test", "Influenza swab positive", 5, "laboratory", 2, ""),
            ],
            columns=["id", "name", "import", "type", "cost", "synonyms"],
        ),
        pd.DataFrame(
            [
                ("influenza", "fever", 4, 1),
                ("influenza", "runny-nose", 3, 1),
                ("influenza", "flu-test", 4, 5),
                ("cold", "fever", 2, 1),
                ("cold", "runny-nose", 5, 2),
            ],
            columns=["disease", "finding", "frequency", "evoking_strength"],
        ),
    )
    settings = Settings(
        title="My knowledge base",
        description="Replace the example rows with your own. Frequency and import run from 1 (rare; easily "
        "disregarded) to 5 (nearly always; must be explained), and evoking strength from 0 to 5.",
        provenance="The example rows are made up. Not for patient care.",
    )
    case = Case(["fever", "flu-test"], ["runny-nose"], 34, "female", ["influenza"], id="example")
    return KnowledgeBase(kb.tables, settings, (case,))
