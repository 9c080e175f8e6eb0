"""What an edit costs beside loading the knowledge base again, and how well the evoking-strength study covers.

python -m tests.benchmarks.bench_editing
"""

import numpy as np

import qmr_lab as qmr
from qmr_lab.formats.kb_files import kb_bytes, read_kb_file
from qmr_lab.formats.text import File
from tests.benchmarks.timing import print_table, seconds
from tests.tuning.test_evoking import assessments

TRIALS = 150


def edit_times(name):
    kb = qmr.load_kb(name)
    disease, finding = kb.links.iloc[0][["disease", "finding"]]
    file = File("kb.zip", kb_bytes(kb, ".zip"))
    load = seconds(lambda: read_kb_file(file))
    works = [
        lambda: qmr.set_link(kb, disease, finding, frequency=1),
        lambda: qmr.remove_finding(kb, finding),
        lambda: qmr.check(qmr.set_link(kb, disease, finding, frequency=1)),
    ]
    return [name, *(f"{time * 1000:.0f} ms ({time / load:.2f})" for time in map(seconds, works))]


def coverage(label, plant):
    planted = np.resize([0, 0.5, 1], TRIALS)
    studies = [qmr.evoking_study(plant(e, seed)) for seed, e in enumerate(planted)]
    low, high = np.transpose([study.interval for study in studies])
    covered = ((low <= planted) & (planted <= high)).mean()
    bias = np.mean([study.e for study in studies] - planted)
    return [label, f"{covered:.0%}", f"{np.median(high - low):.2f}", f"{bias:+.2f}"]


if __name__ == "__main__":
    print_table(
        ["Knowledge base", "Change a link", "Remove a finding", "Change a link, and check"],
        map(edit_times, ["internal-medicine", "rare-disease"]),
    )
    chest_pain = qmr.load_kb("chest-pain")
    designs = {
        "4 diseases, 28 links, noise 1": assessments,
        "`chest-pain`, noise 0.5": lambda e, seed: qmr.with_planted_strengths(chest_pain, e, 0.5, seed),
    }
    print_table(["Planted in", "Covered", "Median width", "Bias"], [coverage(*it) for it in designs.items()])
    for name in ("internal-medicine", "chest-pain"):
        print(name, study := qmr.evoking_study(qmr.load_kb(name)), f"{len(study.flagged)} flagged")
