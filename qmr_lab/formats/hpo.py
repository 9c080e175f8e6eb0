"""The Human Phenotype Ontology and its Orphanet annotations as a knowledge base."""

from os import PathLike

import fastobo
import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from ..knowledge.base import KnowledgeBase
from ..knowledge.mappings import Mappings
from ..knowledge.reporting import Reporting

ROOT = "HP:0000001"
FREQUENCY_CLASSES = {"HP:0040284": 1, "HP:0040283": 2, "HP:0040282": 3, "HP:0040281": 4, "HP:0040280": 5}
# Fitted to case reports from Phenopacket Store, as are the leak prevalence and the reporting model.
MAPPINGS = Mappings({1: 0.05, 2: 0.23, 3: 0.6, 4: 0.91, 5: 1}, {1: 0.46, 2: 0.48, 3: 0.5, 4: 0.52, 5: 0.54})
LEAK_PREVALENCE = 3.5e-4
PRIOR = 1e-5
# A term's import rises by one as the share of diseases that have it falls below each of these.
IMPORT_STEPS = (0.23, 0.07, 0.023, 0.007)


def read_hpo(annotations: str | PathLike[str], ontology: str | PathLike[str]) -> KnowledgeBase:
    """A knowledge base from a phenotype.hpoa and an hp.obo."""
    with tqdm(total=3, desc="Building from HPO", leave=False, disable=None) as bar:
        findings, hierarchy, release = _terms(ontology)
        bar.update()
        diseases, links = _profiles(annotations)
        bar.update()
        kb = KnowledgeBase.from_tables(
            diseases.assign(prior=PRIOR),
            findings.assign(**{"import": 1}),
            links,
            hierarchy=hierarchy,
        )
        share = np.diff(kb.tables.wiring.arcs.indptr) / len(diseases)
        kb = kb.with_tables(findings=findings.assign(**{"import": 1 + np.digitize(share, IMPORT_STEPS)}))
        bar.update()
    return kb.with_settings(
        title="Rare disease (Orphanet)",
        description="Curated profiles of rare diseases, for patients who have one of them.",
        provenance=(
            f"From Orphanet and HPO {release}. Profiles: Orphanet (orpha.net, CC BY 4.0). "
            "Terms: the Human Phenotype Ontology (hpo.jax.org)."
        ),
        mappings=MAPPINGS,
        leak_prevalence=LEAK_PREVALENCE,
        reporting=Reporting(),
        single_disease=True,
    )


def _terms(ontology: str | PathLike[str]) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    document = fastobo.load(str(ontology), threads=1)
    release = next(
        (clause.raw_value() for clause in document.header if clause.raw_tag() == "data-version"), "unknown"
    )
    clauses = pd.DataFrame(
        [
            (
                str(frame.id),
                tag,
                clause.synonym.desc
                if tag == "synonym"
                else clause.name
                if tag == "name"
                else clause.raw_value(),
            )
            for frame in document
            if isinstance(frame, fastobo.term.TermFrame)
            for clause in frame
            if (tag := clause.raw_tag()) in ("name", "synonym", "is_a", "alt_id", "replaced_by")
        ],
        columns=["id", "tag", "value"],
    )
    tagged = {
        tag: clauses[clauses["tag"] == tag].set_index("id")["value"]
        for tag in ("name", "synonym", "is_a", "alt_id", "replaced_by")
    }
    replaced = tagged["replaced_by"].groupby("id").first()
    alternatives = tagged["alt_id"][~tagged["alt_id"].isin(replaced.index)]
    former = pd.concat([alternatives, pd.Series(replaced.index, replaced.to_numpy())])
    findings = tagged["name"].drop([*former, ROOT], errors="ignore").to_frame("name")
    findings["synonyms"] = tagged["synonym"].groupby(level=0).agg("|".join)
    findings["former_ids"] = former.groupby(level=0).agg("|".join)
    parents = tagged["is_a"][tagged["is_a"] != ROOT]
    hierarchy = pd.DataFrame({"finding": parents.index, "parent": parents.to_numpy()})
    return findings, hierarchy, release.rsplit("/", 1)[-1]


def _profiles(annotations: str | PathLike[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = pd.read_csv(annotations, sep="\t", comment="#", dtype="str", keep_default_na=False)
    rows = rows[
        rows["database_id"].str.startswith("ORPHA:") & (rows["qualifier"] != "NOT") & (rows["aspect"] == "P")
    ]
    rows = pd.DataFrame(
        {
            "disease": rows["database_id"],
            "name": rows["disease_name"],
            "finding": rows["hpo_id"],
            "frequency": rows["frequency"].map(FREQUENCY_CLASSES),
        }
    )
    diseases = rows.groupby("disease")[["name"]].first().rename_axis("id")
    return diseases, rows.groupby(["disease", "finding"], as_index=False)["frequency"].max().fillna(3)
