"""Each feature through the library, the command line and the browser, on a small, a real and a huge network.

python -m tests.benchmarks.bench_interfaces [library] [command] [browser]
"""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import qmr_lab as qmr
from qmr_lab.diagnosis import evidence_of
from qmr_lab.formats.cases import save_cases
from tests.benchmarks.bench_room import settle
from tests.benchmarks.timing import dense_likelihood_weighting, print_table, seconds, written
from tests.browser.driver import chromium, serving, watched_page

# From a key press on a slider to the frame after the side-by-side chart has changed.
REPAINT = """key => new Promise(resolve => {
    const start = performance.now();
    const done = () => requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
    const chart = document.querySelector('.qmr-chart');
    const slider = document.querySelectorAll('[role=slider]')[2];
    new MutationObserver(done).observe(chart, {subtree: true, attributes: true});
    slider.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
})"""


def library(source, folder):
    kb = qmr.load_kb(source)
    case = kb.cases[1]
    leader = qmr.diagnose(kb, case).ranking.index[0]
    cohort = qmr.simulate_cases(kb, 100)
    work = {  # replace(kb) is a copy for which no answer has been kept
        "A new mapping": lambda: kb.with_mappings({3: 0.55}).network,
        **{
            f"`{it}`": lambda it=it: qmr.diagnose(kb, case, it).ranking
            for it in ("tb", "itb", "simulation", "auto")
        },
        "Dense NumPy likelihood weighting, for scale": lambda: dense_likelihood_weighting(
            evidence_of(kb, case)
        ),
        "Search with a typo": lambda: kb.tables.findings.search("fevr"),
        "`suggest`": lambda: qmr.suggest(replace(kb), case),
        "`weights_of_evidence`": lambda: qmr.weights_of_evidence(replace(kb), case, leader),
        "`hypotheses`": lambda: qmr.hypotheses(replace(kb), case),
        "`sensitivity`": lambda: qmr.sensitivity(kb, case, leader).tornado,
        "`evaluate`, 100 simulated cases": lambda: qmr.evaluate(replace(kb), cohort).metrics,
        "`fit` to those cases": lambda: qmr.fit(kb, cohort).verdict,
        "Edit a prior": lambda: qmr.with_prior(kb, leader, 0.01).network,
        "Edit a prior and `check`": lambda: qmr.check(qmr.with_prior(kb, leader, 0.01)),
        "Save as .zip": lambda: qmr.save_kb(kb, folder / "saved.zip"),
        "Load that .zip": lambda: qmr.load_kb(folder / "saved.zip").network,
    }
    return {name: seconds(call, repeats=3) for name, call in work.items()}


def command(source, folder):
    save_cases(qmr.load_kb(source).cases[1:2], case := folder / "case.json")
    work = {
        "`--help`": ["--help"],
        "`diagnose --method tb`": ["diagnose", case, "--kb", source, "--method", "tb"],
        "`diagnose`": ["diagnose", case, "--kb", source],
        "`evaluate`": ["evaluate", case, "--kb", source],
        "`check`": ["check", source],
        "`convert` to .zip": ["convert", source, folder / "converted.zip"],
    }

    def run(arguments):
        subprocess.run([sys.executable, "-m", "qmr_lab", *arguments], check=True, capture_output=True)

    return {name: seconds(lambda it=arguments: run(it), repeats=1) for name, arguments in work.items()}


def browser(source, folder):
    times = {}
    with serving("serve", "--kb", source) as server, chromium() as program, watched_page(program) as page:
        for name in ("studio", "consultant", "practice", "workbench"):
            time.sleep(3)
            settle(server)
            start = time.perf_counter()
            page.goto(server.link + name)
            page.locator(".qmr-table td" if name == "practice" else ".qmr-chart svg").first.wait_for()
            times[f"Open the {name} page"] = time.perf_counter() - start
        time.sleep(3)
        settle(server)
        repaints = []
        for _ in range(15):
            repaints.append(page.evaluate(REPAINT, "ArrowRight"))
            time.sleep(1)
        times["Slider to repainted answers"] = np.median(repaints)
    return times


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        qmr.save_kb(qmr.synthetic_kb(5_340, 40_400, 407_400, seed=7), folder / "large")
        sources = {name: name for name in ("chest-pain", "internal-medicine", "qmr-size", "rare-disease")}
        sources["10 × qmr-size"] = str(folder / "large")
        rows = []
        for interface in (library, command, browser):
            if interface.__name__ in (sys.argv[1:] or [interface.__name__]):
                columns = [interface(source, folder) for source in sources.values()]
                rows += [
                    [interface.__name__, name, *(written(it[name]) for it in columns)] for name in columns[0]
                ]
        print_table(["Interface", "Feature", *sources], rows)
