"""Parts of a knowledge base and of a diagnosis, as small tables by name."""

from collections.abc import Sequence

import pandas as pd

from ..arrays import noisy_or
from ..case import Case
from ..comparison import TITLES
from ..diagnosis import diagnose
from ..knowledge.base import KnowledgeBase
from ..knowledge.mappings import lookup
from ..network import caused


def profiles(
    kb: KnowledgeBase, diseases: Sequence[str], findings: Sequence[str], code: str = "frequency"
) -> pd.DataFrame:
    """(finding, disease): a column of the links table, empty where there is no link."""
    disease_ids = [kb.tables.diseases.resolve(term) for term in diseases]
    finding_ids = [kb.tables.findings.resolve(term) for term in findings]
    table = kb.links.pivot(index="finding", columns="disease", values=code)
    table = table.reindex(index=finding_ids, columns=disease_ids)
    return table.rename(index=kb.findings["name"], columns=kb.diseases["name"])


def likelihoods(kb: KnowledgeBase, case: Case, diseases: Sequence[str], leaks: bool = True) -> pd.DataFrame:
    """(observation, disease): P(the finding is as observed | only that disease), by eq. 9."""
    network = kb.network
    columns = network.diseases.get_indexer([kb.tables.diseases.resolve(term) for term in diseases])
    rows = {}
    for state, terms in (("Present", case.present), ("Absent", case.absent)):
        findings = network.findings.get_indexer([kb.tables.findings.resolve(term) for term in terms])
        chances = noisy_or(leaks * network.leak[findings, None], network.rows(findings)[:, columns].toarray())
        for name, chance in zip(network.finding_names[findings], chances, strict=True):
            rows[f"{state}: {name}"] = chance if state == "Present" else 1 - chance
    return pd.DataFrame(rows, network.disease_names[columns]).T.rename_axis("observation")


def leak_table(kb: KnowledgeBase, findings: Sequence[str]) -> pd.DataFrame:
    """By finding: the terms of eqs. 10 and 11, and the leak in use."""
    network = kb.network
    rows = network.findings.get_indexer([kb.tables.findings.resolve(term) for term in findings])
    imports = kb.findings["import"].to_numpy()[rows]
    columns = {
        "import": imports,
        "share explained": lookup(kb.mappings.imports, imports),
        "caused by a listed disease": caused(network.rows(rows), network.prior),
        "leak": network.leak[rows],
    }
    return pd.DataFrame(columns, pd.Index(network.finding_names[rows], name="finding"))


def posteriors(kb: KnowledgeBase, case: Case, methods: Sequence[str] = ("tb", "exact")) -> pd.DataFrame:
    """(disease, method), in the last method's order. The model's own answer is headed "Full model"."""
    titles = {**TITLES, **dict.fromkeys(("exact", "enumeration", "auto"), "Full model")}
    columns = {titles.get(it, it.capitalize()): diagnose(kb, case, it).posterior for it in methods}
    table = pd.DataFrame(columns).sort_values(list(columns)[-1], ascending=False)
    return table.rename(index=kb.diseases["name"])
