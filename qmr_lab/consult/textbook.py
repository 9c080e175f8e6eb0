"""QMR as a textbook: a disease's findings, a finding's causes, and related diseases."""

import numpy as np
import pandas as pd

from ..arguments import checks_arguments
from ..case import Case
from ..errors import QmrError
from ..knowledge.base import KnowledgeBase
from ..network import link_probabilities
from .belief import belief_of, how_many, named, number_of

CODES = ["frequency", "probability", "evoking_strength"]


@checks_arguments
def profile(kb: KnowledgeBase, disease: str | int) -> pd.DataFrame:
    """A disease's findings, most frequent first, with each code beside its probability.

    ``frequency`` (1-5) gives the link's ``probability``, and ``import`` (1-5) the finding's ``leak``.
    """
    links = _links(kb, kb.links["disease"] == kb.tables.diseases.resolve(str(disease)))
    findings = kb.findings.index.get_indexer(links["finding"])
    table = named(
        kb.tables.findings,
        findings,
        type=kb.findings["type"].array[findings],
        **{code: links[code].to_numpy() for code in CODES},
        **{"import": kb.findings["import"].to_numpy()[findings]},
        leak=kb.network.leak[findings],
    )
    return table.sort_values(["probability", "evoking_strength"], ascending=False, kind="stable")


@checks_arguments
def causes(kb: KnowledgeBase, finding: str | int) -> pd.DataFrame:
    """The diseases that list a finding or a narrower term (``listed_as``), likeliest first.

    ``posterior`` is the disease's probability given this finding alone, which ``evoking_strength`` codes.
    """
    number, ids = number_of(kb.tables.findings, finding), kb.findings.index
    narrower = ids[np.diff(kb.tables.hierarchy.lineage[:, [number]].indptr) > 0]
    links = _links(kb, kb.links["finding"].isin(narrower))
    links = links.sort_values("probability", ascending=False, kind="stable").drop_duplicates("disease")
    diseases = kb.diseases.index.get_indexer(links["disease"])
    try:
        posterior = belief_of(kb, Case([ids[number]])).posterior[diseases]
    except QmrError:  # nothing that lists it can cause it
        posterior = np.zeros(len(diseases))
    table = named(
        kb.tables.diseases,
        diseases,
        listed_as=kb.findings["name"][links["finding"]].array,
        **{code: links[code].to_numpy() for code in CODES},
        prior=kb.network.prior[diseases],
        posterior=posterior,
    )
    return table.sort_values("posterior", ascending=False, kind="stable")


@checks_arguments
def related(kb: KnowledgeBase, disease: str | int, top: int = 10) -> pd.DataFrame:
    """The diseases that the knowledge base links to this one, then the ``top`` that look most like it.

    ``similarity`` is the cosine between two profiles, from 0 to 1, in which rarer findings count for more.
    """
    number, network = number_of(kb.tables.diseases, disease), kb.network
    rarity = np.log1p(len(network.prior) / np.diff(network.links.indptr).clip(1)) ** 2
    own = network.links[:, [number]].toarray().ravel()
    length = np.sqrt(rarity @ network.links.power(2))
    similarity = ((rarity * own) @ network.links / (length * length[number]).clip(1e-300)).clip(max=1)
    similarity[number] = 0

    stated, id_ = kb.tables["disease_links"], network.diseases[number]
    stated = stated.assign(probability=link_probabilities(stated, kb.settings))
    alike = np.argsort(-similarity, kind="stable")[: how_many(top)]
    parts = [
        stated[stated["disease"] == id_].assign(other=lambda it: it["related"], relation="can come with it"),
        stated[stated["related"] == id_].assign(other=lambda it: it["disease"], relation="can bring it"),
        pd.DataFrame({"other": network.diseases[alike[similarity[alike] > 0]], "relation": "looks like it"}),
    ]
    rows = pd.concat(parts).drop_duplicates("other")
    others = network.diseases.get_indexer(rows["other"])
    columns = {column: rows[column].to_numpy() for column in ("relation", "frequency", "probability")}
    return named(kb.tables.diseases, others, **columns, similarity=similarity[others])


def _links(kb: KnowledgeBase, chosen: pd.Series) -> pd.DataFrame:
    links = kb.links[chosen]
    return links.assign(probability=link_probabilities(links, kb.settings))
