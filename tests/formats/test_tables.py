"""Any table, as people save it, and back again."""

import gzip
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qmr_lab as qmr
from qmr_lab.formats import grids, tables, text
from qmr_lab.formats.tables import read_table, read_valid_table, table_bytes
from qmr_lab.formats.text import File
from qmr_lab.knowledge.cells import tidy
from qmr_lab.knowledge.schema import SCHEMAS, Column, Schema
from tests.formats.samples import file

DISEASES = SCHEMAS["diseases"]
CLEAN = 'id,name,prior,sex\n007,Sjögren\'s,0.8,female\nNA,"WBC <4,000",0.025,\n1E5,x,0.00001,male\n'
EXPECTED = [["007", "Sjögren's", 0.8, "female"], ["NA", "WBC <4,000", 0.025, ""], ["1E5", "x", 1e-5, "male"]]
SAVED = {
    "clean": CLEAN.encode(),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "title": f"My diseases, second draft\n\nName:,mine\n{CLEAN},,,\n\n".encode(),
    "totals": f"{CLEAN}Total,,0.82501,\n".encode(),
    "german": "sep=;\nid;name;prior;sex\n007;Sjögren's;0,8;F\nNA;WBC <4,000;2,5 %;\n1E5;x;1,0E-05;M".encode(),
    "typed": (
        " Gender \tPRIOR\tDisease ID\tName\t\nWoman\t80%\t 007 \tSjo\u0308gren's\t\n\n"
        "both\t.025\tNA\tWBC\xa0<4,000\t\nm\t1e-5\t1E5\tx\t\n"
    ).encode(),
}


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, shown = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(number, column, value).number_format = shown
    book.save(stream)
    return File("book.xlsx", stream.getvalue())


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_alike(way):
    table = read_valid_table(File("diseases.csv", SAVED[way]), DISEASES)
    assert table[["id", "name", "prior", "sex"]].to_numpy().tolist() == EXPECTED


def test_a_workbook_is_read_as_it_looks():
    rows = [["Draft"], [], ["ID", "Prior"], [(7, "000"), (0.07, "0%")], [12, 0.5], ["=1+1", "0,25"]]
    table = read_valid_table(workbook(notes=[["Read me"]], data=rows), DISEASES)
    assert table["prior"].to_dict() == {4: 0.07, 5: 0.5, 6: 0.25}
    assert table["id"].tolist() == ["007", "12", "=1+1"]
    assert table.attrs["source"] == "book.xlsx, sheet 'data'"


def test_two_likely_sheets_are_refused():
    with pytest.raises(qmr.QmrError, match="one sheet with this table, but has: old, new"):
        read_table(workbook(old=[["id"], [1]], new=[["id"], [2]]), ["id"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1.234", "0.5"], [1.234, 0.5]),
        (["1 234", "n/a"], [1234, np.nan]),
        (["1,234", "7"], None),
        (["1.234", "7"], None),
    ],
)
def test_a_column_shows_its_decimal_mark_or_is_refused(cells, expected):
    counts = file("t.csv", "id;count\n" + "".join(f"a;{cell}\n" for cell in cells))
    schema = Schema((Column("id"), Column("count", low=0)))
    if expected:
        np.testing.assert_array_equal(read_valid_table(counts, schema)["count"], expected)
    else:
        with pytest.raises(qmr.QmrError, match=r"t.csv, row 2, column 'count': .* thousands separator"):
            read_valid_table(counts, schema)


def test_a_frequency_in_percent_is_a_probability():
    links = read_valid_table(file("l.csv", "disease,finding,frequency\na,b,3.0\na,c,1%"), SCHEMAS["links"])
    np.testing.assert_array_equal(links[["frequency", "probability"]], [[3, np.nan], [np.nan, 0.01]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv: it is empty"),
        ("id,prior\na,0,5", "row 2: it has more cells"),
        ("id,Prior,prior\na,0.1,0.2", "row 1, column 'prior': two columns"),
        ('id,prior\na,0.1\n"b,0.2\nc,0.3', "row 3: .* quotation mark"),
        ("id,name\na,b", "no column 'prior'. Its columns are: id, name"),
        ("id,prior\n\na,1\nb,x\n,0\na,0", "(?s)4 faults.*row 5.*row 3.*row 4.*row 6.*duplicate of row 3"),
        ("id,prior\n\0\0\1", "not a text file"),
    ],
)
def test_faults_have_their_place(content, message):
    with pytest.raises(qmr.QmrError, match=message):
        read_valid_table(file("t.csv", content), DISEASES)


def test_limits(monkeypatch):
    monkeypatch.setattr(tables, "MOST_LINKS", 10)
    monkeypatch.setattr(grids, "MOST_LINKS", 10)
    monkeypatch.setattr(text, "MOST_BYTES", 10_000)
    for rows in (11, 1000):
        with pytest.raises(qmr.QmrError, match="limit is 10"):
            read_table(file("t.csv", "id\n" + "a\n" * rows))
    with pytest.raises(qmr.QmrError, match="too large"):
        read_table(File("t.csv.gz", gzip.compress(b"a" * 10_001)))


AWKWARD = [
    "=1+1",
    "+cmd",
    "-a",
    "@x",
    "'=1",
    "''-",
    "'tis",
    "<b>",
    "007",
    "-5",
    "1E5",
    'a"b',
    "a\nb;c",
    "Sjögren’s",
]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".json"])
def test_text_and_numbers_come_back_unchanged(suffix):
    numbers = np.random.default_rng(0).random(len(AWKWARD)) ** 9
    frame = pd.DataFrame({"=name": AWKWARD, "p": numbers}).rename_axis("id")
    back = read_table(File(f"t{suffix}", table_bytes(frame, suffix)))
    assert back.columns.tolist() == ["id", "=name", "p"]
    assert back["=name"].tolist() == AWKWARD
    assert back["p"].map(float).tolist() == numbers.tolist()


def test_no_cell_is_a_formula():
    frame = pd.DataFrame({"=name": ["=1+1", "@x", "-a"], "n": [-1.0, np.nan, 2.5]})
    assert table_bytes(frame, "csv") == b"'=name,n\n'=1+1,-1\n'@x,\n'-a,2.5\n"
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(frame, "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), (-1, "n")]
    assert json.loads(table_bytes(frame, "json"))[1] == {"=name": "@x", "n": None}


@given(
    st.lists(st.text(st.sampled_from("=+-@'\",;|\t\n a1é%."), max_size=6).map(tidy), min_size=1, max_size=5)
)
def test_any_text_survives_csv(texts):
    frame = pd.DataFrame({"id": range(len(texts)), "name": texts})
    assert read_table(File("t.csv", table_bytes(frame, ".csv")), ["id", "name"])["name"].tolist() == texts


@given(st.text("a ,\nö°µ±²–’", max_size=12), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_a_short_file_is_never_garbled(cell, encoding):
    assert file("t.csv", f"id,name\n1,{cell}", encoding).text() == f"id,name\n1,{cell}"
