"""Any probability of a small network, by enumeration with no code of the consultant's."""

import numpy as np

import qmr_lab as qmr
from tests.helpers import joint, kb_of, random_problem


class Oracle:
    """The posterior over sets of disease ids, under the knowledge base's own model and these assumptions."""

    def __init__(self, kb, case, assume=None):
        self.kb, self.case, self.assume = kb, case, assume or {}
        table = {
            held: p
            for held, p in joint(kb, case).items()
            if all((d in held) == so for d, so in self.assume.items())
            and (len(held) == 1 or not kb.settings.single_disease)
        }
        self.sets = {held: p / sum(table.values()) for held, p in table.items()}
        self.links = kb.links.set_index(["finding", "disease"])["probability"].to_dict()
        self.leaks = kb.findings["leak"].to_dict()

    def mean(self, value):
        return sum(p * value(held) for held, p in self.sets.items() if p)

    def has(self, *diseases):
        return self.mean(lambda held: held >= set(diseases))

    def link(self, finding, disease):
        return self.links.get((finding, disease), 0)

    def gate(self, finding, held):
        return 1 - (1 - self.leaks[finding]) * np.prod([1 - self.link(finding, d) for d in held])

    def shows(self, finding):
        return self.mean(lambda held: self.gate(finding, held))

    def given(self, **assume):
        return Oracle(self.kb, self.case, self.assume | assume)

    def marked(self, finding, to):
        return Oracle(self.kb, self.case.marked(finding, to), self.assume)


def problem(seed, single=False, assume=None, diseases=5):
    kb, case = random_problem(seed, diseases, 12)
    return Oracle(kb.with_settings(single_disease=single), case, assume)


def extreme():
    """A link of 1, a leak of 0, a prior of 0, a disease that is proved and one that is ruled out."""
    links = [[0.7, 0, 0, 0], [0.3, 1, 0.5, 0.2], [0, 0, 1, 0], [0.5, 1, 0, 0.4], [0, 0, 0, 0], [0, 0.6, 0, 0]]
    kb = kb_of([0.1, 0.2, 0.1, 0], links, [0, 0.01, 0.02, 0, 0, 0.1])
    return Oracle(kb, qmr.Case(["f0", "f1"], ["f2"]))
