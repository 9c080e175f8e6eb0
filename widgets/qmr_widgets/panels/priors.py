"""Priors by age and sex: where each came from, eq. 8 in its own numbers, and who leads in any group."""

import ipywidgets as widgets
from markupsafe import Markup

import qmr_lab as qmr
from qmr_lab.knowledge.demographics import age_range

from ..charts.priors import prior_chart
from ..kit.chart import Chart
from ..kit.layout import columns, row, stack
from ..kit.panel import Panel
from ..kit.picker import Picker
from ..kit.table import Column, Table
from ..kit.text import Prose, chance, digits, html
from ..session import State

KEY = (
    "Lines: eq. 8 of the 1991 paper, which treats age and sex as independent. "
    "Diamonds: the rate in the statistics, smoothed."
)


class PriorsPanel(Panel):
    """It opens on the case's own age group and sex."""

    follows = ("kb", "case")

    def build(self) -> list[widgets.Widget]:
        self.disease = ""
        self._patient: object = None
        self._uneven: tuple[qmr.KnowledgeBase, qmr.KnowledgeBase] | None = None  # (uniform, what it replaced)
        pick = self.action(self.pick)
        self.group = self.on(widgets.Dropdown(description="Age"), lambda _: self.redraw())
        self.sex = self.on(
            widgets.Dropdown(description="Sex", options=["any", "female", "male"]), lambda _: self.redraw()
        )
        self.uniform = self.on(
            widgets.Checkbox(description="Uniform priors", indent=False), self._make_uniform
        )
        self.leaders = Table(
            {
                "name": "Leading diseases in this group",
                "prior": Column("Prior", chance),
                "overall": Column("All patients", chance),
            },
            on_pick=pick,
            page_size=8,
        )
        self.search = Picker("Find a disease", lambda: self.session.kb.tables.diseases, pick)
        self.prior = widgets.FloatText(
            description="Prior over all patients", step=None, _dom_classes=["qmr-wide"]
        )
        self.on(
            self.prior,
            lambda prior: self.session.update(kb=qmr.with_prior(self.session.kb, self.disease, prior)),
        )
        self.name, self.origin, self.worked, self.key = (
            Prose(kind="heading"),
            Prose(kind="hint"),
            Prose(),
            Prose(kind="hint"),
        )
        self.chart = Chart(prior_chart)
        return [
            columns(
                stack(row(self.group, self.sex, self.uniform), self.search, self.leaders),
                stack(self.name, self.chart, self.key, self.worked, self.prior, self.origin),
            )
        ]

    def pick(self, disease: str) -> None:
        self.disease = disease
        self.redraw()

    def refresh(self, state: State) -> None:
        kb, case, demographics = state.kb, state.case, state.kb.tables.demographics
        if self.group.options != (options := ("any", *demographics.age.overall.index)):
            self.group.options, self._patient = options, None
        if self._patient != (patient := (case.age, case.sex)):
            self._patient = patient
            self.group.value, self.sex.value = demographics.age_group(case.age) or "any", case.sex or "any"
        self.uniform.value = bool(self._uneven and self._uneven[0].tables is kb.tables)

        age = None if self.group.value == "any" else age_range(self.group.value)[0]
        sex = None if self.sex.value == "any" else self.sex.value
        leaders = qmr.priors(kb, age, sex)
        if self.disease not in leaders.index:
            self.disease = next((it for it in case.diagnoses if it in leaders.index), leaders.index[0])
        self.leaders.show(leaders, [self.disease], self.leaders.content["page"])

        about = kb.diseases.loc[self.disease]
        self.name.say(about["name"])
        self.prior.value = about["prior"]
        records = f"Records behind it: {about['records']:,.0f}. " if about["records"] >= 0 else ""
        self.origin.say(
            records + (about["prior_source"] or "The knowledge base does not say where this prior came from.")
        )
        by_group = qmr.prior_by_group(kb, self.disease)
        self.chart.show(by_group)
        self.key.say(KEY if len(by_group) else "There are no statistics by age here.")
        self.worked.say(_equation(leaders.loc[self.disease].dropna().to_dict(), self.group.value, sex))

    def _make_uniform(self, uniform: bool) -> None:
        kb = self.session.kb
        if uniform:
            self._uneven = qmr.with_uniform_priors(kb), kb
            self.session.update(kb=self._uneven[0])
        elif self._uneven:
            self.session.update(kb=self._uneven[1].with_settings(mappings=kb.mappings))


def _equation(terms: dict[str, float], group: str, sex: str | None) -> Markup:
    """Eq. 8 in words and then in numbers."""
    words, numbers = [html("P(disease)")], [html("{}", digits(terms["overall"]))]
    fraction = '<span class="qmr-fraction"><span>{}</span><span>{}</span></span>'
    for trait, label in (("age", group), ("sex", sex)):
        if f"p_{trait}" in terms:
            words.append(html(fraction, f"P({label} | disease)", f"P({label})"))
            numbers.append(
                html(fraction, digits(terms[f"p_{trait}_given_disease"]), digits(terms[f"p_{trait}"]))
            )
    times = Markup(" × ").join
    return html(
        "<div>Eq. 8: {}</div><div>= {} = <b>{}</b></div>",
        times(words),
        times(numbers),
        digits(terms["prior"]),
    )
