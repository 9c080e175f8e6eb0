"""Table 2 from assessments of P(D_f | f), by a line through the imports (Shwe et al., section 2.2.3)."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from ..arguments import checks_arguments
from ..errors import QmrError
from ..formats.tables import read_table
from ..formats.text import File
from ..knowledge.base import KnowledgeBase
from ..knowledge.faults import faults_in, refuse_faults
from ..knowledge.mappings import LEVELS, TABLE_2
from ..knowledge.schema import Column, Schema
from ..knowledge.validation import valid_table

ASSESSMENTS = Schema(
    (
        Column("finding", aliases=("id", "finding_id")),
        Column("import", low=1, high=5, whole=True),
        Column("type"),
        Column("probability", low=0, high=1, aliases=("assessed", "assessment", "P(Df|f)", "P(D_f|f)", "p")),
    ),
    either=("finding", "import"),
)
OVERALL = "all"
LEAST = 0.01  # a line can fall to 0, by which eq. 10 would divide


@dataclass(frozen=True, eq=False)
class Regression:
    """``lines`` and ``table`` have rows for "all", and for each type of finding with enough assessments."""

    points: pd.DataFrame  # finding, import, type, probability
    lines: pd.DataFrame  # by type: count, intercept, slope, r_squared, p_value, residual
    table: pd.DataFrame  # type, import, fitted, stderr

    def imports(self, type: str = OVERALL) -> dict[int, float]:
        """The Table 2 that follows, for ``kb.with_mappings(imports=...)``."""
        if type not in self.lines.index:
            raise QmrError(f"There is no line for {type!r}. Choose from {', '.join(self.lines.index)}.")
        return self.table[self.table["type"] == type].set_index("import")["fitted"].round(4).to_dict()

    def plot_rows(self, type: str = OVERALL) -> pd.DataFrame:
        """The assessments of one type, then its fitted values beside the paper's."""
        points = self.points if type == OVERALL else self.points[self.points["type"] == type]
        fitted = self.table[self.table["type"] == type]
        return pd.concat([points, fitted.assign(paper=fitted["import"].map(TABLE_2))], ignore_index=True)

    @cached_property
    def p_value_of_types(self) -> float | None:
        """Section 4's question: the F test of a line for each type against one for all."""
        own = self.lines.drop(OVERALL)
        if len(own) < 2:
            return None
        pooled = _line(self.points[self.points["type"].isin(own.index)])[0]["residual"]
        extra, left, apart = 2 * len(own) - 2, own["count"].sum() - 2 * len(own), own["residual"].sum()
        return _f_test(pooled - apart, extra, apart, left)

    @property
    def notes(self) -> list[str]:
        notes = [
            f"The line for {type_} falls as the import rises."
            for type_ in self.lines.index[self.lines["slope"] < -1e-9]
        ]
        if ((self.table["fitted"] == LEAST) | (self.table["fitted"] == 1)).any():
            notes.append(f"Where a line leaves the range from {LEAST} to 1, its value is capped.")
        if few := sorted(set(self.points["type"]) - {"", *self.lines.index}):
            notes.append(f"Too few assessments for a line of its own: {', '.join(few)}.")
        return notes

    def applied(self, kb: KnowledgeBase, by_type: bool = False) -> KnowledgeBase:
        """With the overall Table 2. By type, each derived leak of a type with a line is also written out."""
        overall = kb.with_mappings(imports=self.imports())
        if not by_type:
            return overall
        findings = kb.tables["findings"]
        for type_ in self.lines.index.drop(OVERALL):
            own = (findings["type"].str.casefold() == type_) & findings["leak"].isna()
            leak = kb.with_mappings(imports=self.imports(type_)).network.leak
            findings["leak"] = findings["leak"].mask(own, leak)
        return overall.with_tables(findings=findings)


@checks_arguments
def regress_imports(
    assessments: pd.DataFrame | File | str | PathLike[str], kb: KnowledgeBase | None = None
) -> Regression:
    """From the columns import, probability and perhaps type. With ``kb``, a finding can stand for the two."""
    if not isinstance(assessments, pd.DataFrame):
        file = assessments if isinstance(assessments, File) else File.read(assessments)
        assessments = read_table(file, ASSESSMENTS.columns)
    points = valid_table(assessments, ASSESSMENTS, "assessments")
    points = points[points["probability"].notna()]
    if kb:
        known = kb.findings.reindex([kb.tables.findings.find(it) for it in points["finding"]])
        points["import"] = points["import"].fillna(known["import"].set_axis(points.index))
        points["type"] = points["type"].where(points["type"] != "", known["type"].fillna("").to_numpy())
    refuse_faults(
        faults_in(points, points["import"].isna(), "import", "give one, or a finding that has one.")
    )
    points = points[["finding", "import", "type", "probability"]].assign(type=points["type"].str.casefold())
    if not _enough(points):
        raise QmrError("A line needs at least three rows with a 'probability', at two imports or more.")
    typed = points[~points["type"].isin(["", OVERALL])].groupby("type")
    fits = {OVERALL: _line(points)} | {str(type_): _line(own) for type_, own in typed if _enough(own)}
    lines = pd.DataFrame([line for line, _ in fits.values()], pd.Index(list(fits), name="type"))
    table = pd.concat([table.assign(type=type_) for type_, (_, table) in fits.items()], ignore_index=True)
    return Regression(points, lines, table[["type", "import", "fitted", "stderr"]])


@checks_arguments
def findings_to_assess(kb: KnowledgeBase, each: int = 10, seed: int = 0) -> pd.DataFrame:
    """As in the paper, so many findings of each import at random, with an empty column to fill in."""
    linked = kb.findings[np.diff(kb.network.links.indptr) > 0]
    drawn = linked.sample(frac=1, random_state=seed).dropna(subset="import").groupby("import").head(each)
    sheet = drawn.sort_values(["import", "name"]).rename(columns={"name": "finding"}).astype({"import": int})
    return sheet[["finding", "import", "type"]].assign(probability=np.nan).reset_index(drop=True)


def _enough(points: pd.DataFrame) -> bool:
    return len(points) >= 3 and points["import"].nunique() >= 2


def _line(points: pd.DataFrame) -> tuple[dict[str, float], pd.DataFrame]:
    """Least squares, and the fitted value at each import with its standard error."""
    x, y, levels, count = points["import"], points["probability"], np.array(LEVELS), len(points)
    slope, intercept = np.polyfit(x, y, 1)
    residual, total = np.square(y - intercept - slope * x).sum(), np.square(y - y.mean()).sum()
    line = {
        "count": count,
        "intercept": intercept,
        "slope": slope,
        "r_squared": max(0, 1 - residual / total) if total > 1e-18 else 0.0,
        "p_value": _f_test(total - residual, 1, residual, count - 2),
        "residual": residual,
    }
    leverage = 1 / count + (levels - x.mean()) ** 2 / np.square(x - x.mean()).sum()
    fitted, stderr = np.clip(intercept + slope * levels, LEAST, 1), np.sqrt(residual / (count - 2) * leverage)
    return line, pd.DataFrame({"import": levels, "fitted": fitted, "stderr": stderr})


def _f_test(explained: float, terms: int, residual: float, freedom: int) -> float:
    return float(fdtrc(terms, freedom, max(explained, 0) / terms / (max(residual, 1e-18) / freedom)))
