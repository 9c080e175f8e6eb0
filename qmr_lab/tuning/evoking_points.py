"""The points of Heckerman and Miller's experiment (section 4), from a network or from assessments."""

from os import PathLike
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..arguments import checks_arguments
from ..arrays import log, log_not
from ..errors import QmrError
from ..formats.tables import read_table
from ..formats.text import File
from ..knowledge.base import KnowledgeBase
from ..knowledge.faults import faults_in, refuse_faults
from ..knowledge.schema import Column, Schema
from ..knowledge.validation import valid_table
from ..marginals import conditionals, effective_prior

Source: TypeAlias = KnowledgeBase | pd.DataFrame | File | str | PathLike[str]

ASSESSMENTS = Schema(
    (
        Column("disease", required=True),
        Column("finding", required=True, aliases=("manifestation",)),
        Column("evoking_strength", required=True, low=0, high=5, whole=True, aliases=("es",)),
        Column("prior", low=0, high=1, below_high=True, aliases=("p(D)",)),
        Column("p_with", low=0, high=1, aliases=("p_given_disease", "sensitivity")),
        Column("p_without", low=0, high=1, aliases=("p_given_no_disease", "false_positive_rate")),
    ),
    key=("disease", "finding"),
)
ASSESSED = ["prior", "p_with", "p_without"]  # p(D), p(M | D) and p(M | not D)
STRENGTH_SHARES = (21, 55, 17, 5, 2, 0.4)  # percent of links at each strength, in a sample of real profiles


def evoking_points(source: Source) -> pd.DataFrame:
    """A row a link, with the natural logs of λ(D,M), O(D) and O(D|M) (eq. 6).

    ``source`` is a knowledge base, or a table or file with the columns of ``assessment_sheet``.
    """
    if isinstance(source, KnowledgeBase):
        links = source.links.dropna(subset="evoking_strength")
        if links.empty:
            raise QmrError(
                f"{source.settings.title} states no evoking strengths, so there are none to study. "
                "Give its links some, or use your own assessments."
            )
        return _with_logs(_from_network(source, links))
    return _with_logs(_assessed(source))


def _from_network(kb: KnowledgeBase, links: pd.DataFrame) -> pd.DataFrame:
    network = kb.network
    disease = network.diseases.get_indexer(links["disease"])
    finding = network.findings.get_indexer(links["finding"])
    p_with, p_without = conditionals(network, finding, disease)
    return links[["disease", "finding", "evoking_strength"]].assign(
        disease_name=network.disease_names[disease],
        finding_name=network.finding_names[finding],
        prior=effective_prior(network)[disease],
        p_with=p_with,
        p_without=p_without,
    )


def _assessed(source: pd.DataFrame | File | str | PathLike[str]) -> pd.DataFrame:
    """A disease's prior need stand on only one of its rows."""
    if not isinstance(source, pd.DataFrame):
        source = read_table(source if isinstance(source, File) else File.read(source), ASSESSMENTS.columns)
    table = valid_table(source, ASSESSMENTS, "assessments")
    if missing := [name for name in ASSESSED if name not in source]:
        raise QmrError(f"{table.attrs['source']}: it has no column {missing[0]!r}.")
    by_disease = table.groupby(table["disease"].str.casefold())
    disease, prior = (by_disease[name].transform("first") for name in ("disease", "prior"))
    refuse_faults(
        faults_in(
            table, table["prior"].notna() & (table["prior"] != prior), "prior", "the disease has two priors."
        )
        + faults_in(table, prior.isna() & ~disease.duplicated(), "prior", "the disease has no prior.")
    )
    points = table.assign(disease=disease, disease_name=disease, finding_name=table["finding"], prior=prior)
    return points[["disease", "finding", "evoking_strength", "disease_name", "finding_name", *ASSESSED]]


def _with_logs(points: pd.DataFrame) -> pd.DataFrame:
    prior, p_with, p_without = points[ASSESSED].to_numpy().T
    with np.errstate(invalid="ignore"):  # 0 / 0 has no ratio
        ratio, odds = log(p_with) - log(p_without), log(prior) - log_not(prior)
        points = points.assign(log_lambda=ratio, log_prior_odds=odds, log_posterior_odds=ratio + odds)
    return points.astype({"evoking_strength": int}).reset_index(drop=True)


@checks_arguments
def assessment_sheet(kb: KnowledgeBase, seed: int = 0) -> pd.DataFrame:
    """The paper's design, to fill in: two common and two rare diseases, each with 7 varied findings."""
    points = evoking_points(kb).sample(frac=1, random_state=seed)
    prior = points.groupby("disease", sort=False)["prior"].first()
    common = prior.index[prior >= prior.quantile(0.75)][:2]
    rare = prior.index[prior <= prior.quantile(0.25)].drop(common, errors="ignore")[:2]
    points = points[points["disease"].isin([*common, *rare])]
    turn = points.groupby(["disease", "evoking_strength"]).cumcount()
    chosen = points.loc[turn.sort_values(kind="stable").index].groupby("disease").head(7)
    chosen = chosen.sort_values(["prior", "disease", "finding"], ascending=[False, True, True])
    sheet = chosen.assign(disease=chosen["disease_name"], finding=chosen["finding_name"])
    sheet = sheet.assign(p_with=np.nan, p_without=np.nan).reset_index(drop=True)
    return sheet[[column.name for column in ASSESSMENTS.columns]]


@checks_arguments
def with_planted_strengths(kb: KnowledgeBase, e: float, noise: float = 0.5, seed: int = 0) -> KnowledgeBase:
    """Every link gets the strength of eq. 9 with this e, after normal noise of ``noise`` log units."""
    if not np.isfinite(e) or not 0 <= noise < np.inf:
        raise QmrError(f"e must be a number and the noise 0 or more, not {e!r} and {noise!r}.")
    if kb.links.empty:
        raise QmrError(f"{kb.settings.title} has no links to give evoking strengths to.")
    points = _with_logs(_from_network(kb, kb.links.assign(evoking_strength=0)))
    felt = points["log_lambda"] + e * points["log_prior_odds"]
    felt += noise * np.random.default_rng(seed).standard_normal(len(felt))
    shares = np.cumsum(STRENGTH_SHARES) / sum(STRENGTH_SHARES)
    strength = np.digitize(felt.rank(pct=True, na_option="top"), shares[:-1])
    return kb.with_tables(links=kb.links.assign(evoking_strength=strength))
