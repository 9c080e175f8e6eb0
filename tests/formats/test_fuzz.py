"""Whatever the bytes, a reader gives a result or a QmrError."""

import io
import json
import zipfile
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qmr_lab as qmr
from qmr_lab.formats.archives import zip_bytes
from qmr_lab.formats.cases import cases_bytes, read_cases
from qmr_lab.formats.kb_files import kb_bytes, read_kb_file
from qmr_lab.formats.text import File
from tests.formats.samples import VERSION_1
from tests.formats.test_cases import WRITTEN

PIECES = [*'",;\t\n\r|=[]{}:%-.0a é\0', "", "1e999", "nan", "true", "null", "id", "male", "0-44", "\\ud800"]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 9999), st.integers(0, 12), st.sampled_from([p.encode() for p in PIECES] + [b"\xff"])
    ),
    min_size=1,
    max_size=3,
)
KEYS = "id age sex present absent labels title subject phenotypicFeatures diseases type term excluded members"
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from([*PIECES, "P1Y", "3 days"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=8,
)


def edited(content, edits):
    for at, length, piece in edits:
        at %= len(content) + 1
        content = content[:at] + piece + content[at + length :]
    return content


@cache
def packed(suffix):
    return kb_bytes(qmr.load_kb(VERSION_1), suffix)


def try_kb(file):
    with suppress(qmr.QmrError):
        kb = read_kb_file(file)
        assert np.isfinite(np.r_[kb.network.prior_given(50, "male")[0], kb.network.leak]).all()
        assert set(qmr.check(kb)["severity"]) <= {"error", "warning"}


def try_cases(file):
    with suppress(qmr.QmrError):
        cases = read_cases(file)
        again = read_cases(File("again.jsonl", cases_bytes(cases, ".jsonl")))
        assert [case.present for case in again] == [case.present for case in cases]


@pytest.mark.parametrize("suffix", [".zip", ".xlsx"])
@given(which=st.integers(0, 99), edits=EDITS, inside=st.sampled_from([True, True, True, False]))
def test_a_damaged_knowledge_base(suffix, which, edits, inside):
    archive = zipfile.ZipFile(io.BytesIO(packed(suffix)))
    entries = {name: archive.read(name) for name in archive.namelist()}
    name = list(entries)[which % len(entries)]
    content = (
        zip_bytes(entries | {name: edited(entries[name], edits)}) if inside else edited(packed(suffix), edits)
    )
    try_kb(File(f"kb{suffix}", content))


@settings(max_examples=150)
@given(st.sampled_from(list(WRITTEN)), EDITS)
def test_damaged_cases(name, edits):
    try_cases(File(name, edited(WRITTEN[name].encode(), edits)))


@settings(max_examples=150)
@given(st.sampled_from([{}, {"present": ["a"]}, {"metaData": {}}]), st.sampled_from(KEYS.split()), JSON)
def test_any_json(base, name, value):
    try_cases(File("case.json", json.dumps(base | {name: value}).encode()))


@given(st.binary(max_size=60), st.sampled_from([".csv", ".json", ".xlsx", ".zip", ".csv.gz"]))
def test_any_bytes(content, suffix):
    try_cases(File(f"file{suffix}", content))
    try_kb(File(f"file{suffix}", content))
