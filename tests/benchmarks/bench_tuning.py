"""How quickly a cohort's metrics follow a slider, and how long a fit takes.

python -m tests.benchmarks.bench_tuning
"""

from itertools import count

import qmr_widgets

import qmr_lab as qmr
from qmr_lab.tuning.cohort import Cohort
from tests.benchmarks.timing import print_table, seconds
from tests.helpers import published_cases


def main():
    rare, medicine, cases = qmr.load_kb("rare-disease"), qmr.load_kb("internal-medicine"), published_cases()
    simulated = qmr.simulate_cases(medicine.with_mappings({2: 0.3, 4: 0.65}, {1: 0.2}), 600)
    session, moves = qmr_widgets.Session(rare), count()
    session.update(cohort=Cohort("published", tuple(cases)))
    panel = qmr_widgets.EvaluatePanel(session).wait()

    def moved():
        return rare.with_mappings({3: 0.5 + next(moves) / 1000})

    def slide():
        session.update(kb=moved())
        panel.wait()

    def one_by_one():
        kb = moved()
        return [qmr.diagnose(kb, case, "tb").ranks for case in cases]

    times = {
        "TB on the 602 published cases, one by one": seconds(one_by_one, 1),
        "The same by evaluate, with metrics": seconds(lambda: qmr.evaluate(moved(), cases, "tb").metrics),
        "From a slider's move to the updated panel (target: about 0.3 s)": seconds(slide),
        "Fit of rare-disease to those cases, 5 folds (target: 10 s)": seconds(
            lambda: qmr.fit(rare, cases), 1
        ),
        "Fit of internal-medicine to 600 simulated cases": seconds(lambda: qmr.fit(medicine, simulated), 1),
        "Tornado of a case in internal-medicine": seconds(
            lambda: qmr.sensitivity(medicine, medicine.cases[0]).tornado, 1
        ),
    }
    baseline = next(iter(times.values()))
    rows = [[name, f"{time:.3f}", f"{time / baseline:.2f}"] for name, time in times.items()]
    print_table(["Work", "Seconds", "Against the first row"], rows)


if __name__ == "__main__":
    main()
