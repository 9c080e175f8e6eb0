"""QMR Lab works once installed: from a git URL or a wheel, outside the checkout, in a read-only folder."""

import json
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.browser.driver import serving
from tests.conftest import need

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files(folder):
    return {
        path.relative_to(folder)
        for path in folder.rglob("*")
        if path.is_file() and "dist-info" not in str(path)
    }


@pytest.fixture(scope="module")
def installs(tmp_path_factory):
    """Two folders, into which pip has put the last commit: from its git URL, and from a wheel."""
    need((ROOT / ".git").exists() and shutil.which("git"), "needs git and a checkout")
    folder, url = tmp_path_factory.mktemp("install"), f"git+{ROOT.as_uri()}"
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation", "--no-index"]
    run(*pip, "install", *offline, "--no-compile", "--target", folder / "git", url)
    run(*pip, "wheel", *offline, "--wheel-dir", folder, url)
    run(*pip, "install", *offline, "--no-compile", "--target", folder / "wheel", *folder.glob("*.whl"))
    return folder / "git", folder / "wheel"


def test_a_git_url_and_a_wheel_install_the_same_files(installs):
    assert files(installs[0]) == files(installs[1])
    assert Path("qmr_lab/bundled/notebooks/dashboards/workbench.ipynb") in files(installs[0])


def test_diagnose_serve_and_lab_work_from_a_read_only_install(installs, tmp_path, monkeypatch):
    install = installs[1]
    # Root ignores permissions, so a plain file in the place of each __pycache__ stands in for them.
    for package in install.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    before = files(install)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(install))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert run(sys.executable, "-c", "import qmr_lab.storage as it; print(it.BUNDLED)").startswith(
        str(install)
    )

    cases = install / "qmr_lab/bundled/kb/internal-medicine/cases.jsonl"
    (tmp_path / "case.json").write_text(cases.read_text(encoding="utf-8").splitlines()[0], encoding="utf-8")
    (answer,) = json.loads(run(sys.executable, "-m", "qmr_lab", "diagnose", "case.json", "--format", "json"))
    assert max(answer["posterior"].values()) > 0.5
    with serving("serve", "workbench") as server, urllib.request.urlopen(server.link) as page:
        assert b"application/vnd.jupyter.widget-view+json" in page.read()
    with (
        serving("lab") as lab,
        urllib.request.urlopen(lab.link.replace("/lab?", "/api/contents/dashboards?")) as page,
    ):
        assert b"workbench.ipynb" in page.read()
    assert files(install) == before
