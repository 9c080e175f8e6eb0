"""Knowledge bases as folders, zips and workbooks."""

import io
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import qmr_lab as qmr
from qmr_lab.formats import text
from qmr_lab.formats.kb_files import kb_bytes, read_kb_file
from qmr_lab.formats.kb_folder import UNDO
from qmr_lab.formats.tables import sheets_bytes
from qmr_lab.formats.text import File
from qmr_lab.knowledge.reporting import Reporting
from tests.formats.samples import VERSION_1, assert_same, copy_of_version_1


@pytest.fixture(scope="module")
def sample():
    return qmr.load_kb(VERSION_1)


def zipped(entries):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return File("kb.zip", stream.getvalue())


def contents(folder, prefix=""):
    return {prefix + path.name: path.read_bytes() for path in folder.iterdir()}


def test_format_version_1_still_opens(sample):
    assert sample.diseases["name"].tolist() == ["Sjögren's syndrome", "=1+1", "<b>Prostatitis</b>"]
    assert sample.settings.extra == {"curator": "a key that QMR Lab does not use", "review": {"round": 2}}
    assert sample.cases[0].extra == {"ward": "3B", "visits": [1, 2]}
    # By hand. Eq. 8: 0.01 * (0.9 / 0.5) * (0.8 + 0.1) / 0.5. Then Bayes' rule.
    prior = 0.01 * 1.8 * 1.8
    spared = 0.9 * (1 - 0.2 * 0.3)
    joint = prior * (1 - 0.75 * spared), (1 - prior) * (1 - spared)
    result = qmr.diagnose(sample, qmr.Case(["wbc"], age=50, sex="female"), "enumeration")
    assert result.posterior["007"] == pytest.approx(joint[0] / sum(joint))


@pytest.mark.parametrize("name", ["folder-1.2", "kb.zip", "KB.XLSX"])
def test_round_trips(sample, chest_pain, tmp_path, name):
    fitted = sample.with_settings(reporting=Reporting(rate=0.3), single_disease=True, leak_prevalence=1e-4)
    for kb in (sample, chest_pain, qmr.template_kb(), fitted.with_settings(title="1984")):
        qmr.save_kb(kb, tmp_path / name)
        assert_same(qmr.load_kb(tmp_path / name), kb)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_saved_files_are_tidy(sample, tmp_path):
    qmr.save_kb(sample, tmp_path)
    for name in ("findings.csv", "links.csv", "hierarchy.csv", "age_sex.csv", "cases.jsonl"):
        assert (tmp_path / name).read_bytes() == (VERSION_1 / name).read_bytes().replace(b"\r\n", b"\n")
    assert (tmp_path / "kb.toml").read_text().startswith("format_version = 1\n")


def test_a_save_removes_stale_tables_and_nothing_else(tmp_path):
    copy_of_version_1(tmp_path, notes="mine")
    (tmp_path / "links.csv").rename(tmp_path / "Links.CSV")
    qmr.save_kb(replace(qmr.template_kb(), cases=()), tmp_path)
    assert sorted(contents(tmp_path)) == ["diseases.csv", "findings.csv", "kb.toml", "links.csv", "notes.csv"]


def test_a_save_never_replaces_what_is_not_a_knowledge_base(sample, tmp_path):
    (tmp_path / "cases.jsonl").write_text("mine")
    (tmp_path / "a.xlsx").write_bytes(sheets_bytes({"budget": pd.DataFrame({"a": [1]})}))
    (tmp_path / "a.zip").write_bytes(zipped({"photo.jpg": "x"}).content)
    before = contents(tmp_path)
    for name, message in [
        ("", "cases.jsonl"),
        ("a.xlsx", "budget"),
        ("a.zip", "photo.jpg"),
        ("a.csv", "folder"),
    ]:
        with pytest.raises(qmr.QmrError, match=message):
            qmr.save_kb(sample, tmp_path / name)
    assert contents(tmp_path) == before


def test_a_built_in_is_never_overwritten(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BUNDLED", tmp_path)
    built_in = copy_of_version_1(tmp_path / "kb" / "chest-pain")
    monkeypatch.chdir(built_in)
    for save in (lambda: qmr.save_kb(sample, "."), lambda: qmr.save_cases(sample.cases, "cases.jsonl")):
        with pytest.raises(qmr.QmrError, match="built-in"):
            save()
    assert contents(built_in) == contents(VERSION_1)


def fail_moves(monkeypatch, fails):
    """Make the system refuse each move of a file for which ``fails(count so far, target)``."""
    moves, move = [], Path.replace

    def refusing(path, target):
        moves.append(target)
        if fails(len(moves), target):
            raise PermissionError(13, "Permission denied")
        return move(path, target)

    monkeypatch.setattr(Path, "replace", refusing)


def test_a_locked_file_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    copy_of_version_1(tmp_path)
    fail_moves(monkeypatch, lambda count, target: target.name == "links.csv")
    with pytest.raises(qmr.QmrError, match=r"Cannot write .*Permission denied"):
        qmr.save_kb(qmr.template_kb(), tmp_path)
    assert contents(tmp_path) == contents(VERSION_1)


@pytest.mark.parametrize("moves", [1, 2, 4])
def test_a_save_that_is_cut_short_reads_as_the_old_one(sample, tmp_path, monkeypatch, moves):
    copy_of_version_1(tmp_path)
    with monkeypatch.context() as patch:
        fail_moves(patch, lambda count, target: count > moves)  # nor can it clean up, as if it were killed
        with pytest.raises(qmr.QmrError):
            qmr.save_kb(qmr.template_kb(), tmp_path)
    assert_same(qmr.load_kb(tmp_path), sample)
    os.utime(tmp_path / UNDO, (0, 0))
    with pytest.raises(qmr.QmrError, match="edited since"):
        qmr.load_kb(tmp_path)


def test_a_zip_from_a_mac(sample):
    entries = contents(VERSION_1, "My KB/") | {"__MACOSX/My KB/._links.csv": "\0", "My KB/.DS_Store": "\0"}
    assert_same(read_kb_file(zipped(entries)), sample)


def test_a_zip_writes_nothing(sample, tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    assert_same(read_kb_file(zipped(contents(VERSION_1) | {"../links.csv": "x"})), sample)
    assert [path.name for path in tmp_path.rglob("*")] == ["inner"]


def test_a_zip_or_workbook_past_the_limit_is_refused(sample, monkeypatch):
    files = zipped({"links.csv": "a" * 20_000}), File("kb.xlsx", kb_bytes(sample, ".xlsx"))
    monkeypatch.setattr(text, "MOST_BYTES", 19_000)
    for file in files:
        with pytest.raises(qmr.QmrError, match="too large"):
            read_kb_file(file)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (zipped(contents(VERSION_1, "a/") | contents(VERSION_1, "b/")), "a/links.csv and kb.zip/b/links.csv"),
        (zipped({"readme.txt": ""}), "kb.zip: it has no links.csv"),
        (File("kb.xlsx", b"id,name"), "damaged"),
        (File("links.csv", b""), "not a knowledge base"),
    ],
)
def test_what_is_no_knowledge_base(file, message):
    with pytest.raises(qmr.QmrError, match=message):
        read_kb_file(file)


def test_a_newer_format_is_the_only_fault_reported(tmp_path):
    copy_of_version_1(tmp_path, kb="format_version = 2", links="something,new")
    with pytest.raises(qmr.QmrError, match=r"^\S*kb.toml: it has format version 2.*Upgrade QMR Lab.$"):
        qmr.load_kb(tmp_path)


def test_links_may_use_names_and_mappings_percentages(tmp_path):
    links = "disease,finding,frequency\nsjögren's syndrome,DRY,3"
    kb = qmr.load_kb(copy_of_version_1(tmp_path, links=links, kb='[Frequency]\n3 = "60%"'))
    assert kb.links[["disease", "finding"]].to_numpy().tolist() == [["007", "dry"]]
    assert kb.mappings.frequency[3] == 0.6
