import csv
import re

import numpy as np
import pytest

from pretreat.data.read import read as read_data
from pretreat.data.spec import DataSpec
from pretreat.io.result_tables import read_table
from pretreat.io.writing import appending, read_rows, write_columns, write_rows
from pretreat.words import slug


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def random_texts(letters, longest):
    random = np.random.default_rng(0)
    return ["".join(random.choice(list(letters), random.integers(longest))) for _ in range(500)]


@pytest.mark.parametrize("container", [list, np.array, lambda values: list(np.array(values))])
def test_cells_are_spelt_alike_whatever_holds_them(tmp_path, container):
    columns = {"x": [1 / 3, np.nan], "n": [10**15, -2], "flag": [True, False], "id": ["007", "é"]}
    write_columns(tmp_path / "a.csv", {name: container(each) for name, each in columns.items()})
    expected = "x,n,flag,id\n0.333333333333,1000000000000000,true,007\n,-2,false,é\n"
    assert (tmp_path / "a.csv").read_bytes() == expected.encode()


def test_any_text_comes_back_from_a_csv_reader(tmp_path):
    texts = random_texts('a ,"\r\n;é%', 6)
    write_columns(tmp_path / "a.csv", {'a,"b"': texts})
    assert read(tmp_path / "a.csv") == [['a,"b"'], *([text] for text in texts)]


def test_chunks_share_one_header_and_full_precision_loses_nothing(tmp_path):
    values = np.random.default_rng(0).lognormal(0, 30, 200)
    with appending(tmp_path / "a.csv", digits=None) as append:
        for chunk in np.split(values, [0, 50]):
            append({"x": chunk})
    header, *rows = read(tmp_path / "a.csv")
    assert header == ["x"]
    assert [float(text) for (text,) in rows] == values.tolist()


def test_a_row_may_lack_a_column_and_a_table_may_have_no_rows(tmp_path):
    write_rows(tmp_path / "a.csv", ["a", "b"], [{"b": 1, "c": 2}])
    assert read(tmp_path / "a.csv") == [["a", "b"], ["", "1"]]
    write_rows(tmp_path / "a.csv", ["a", "b"], [])
    assert read(tmp_path / "a.csv") == [["a", "b"]]


def test_slugs_are_short_and_stay_apart_in_any_letter_case():
    texts = {*random_texts("aA_ /ﬃ碳", 60), *("a" * length for length in range(60))}
    slugs = {slug(text).lower() for text in texts}
    assert len(slugs) == len(texts)
    assert max(map(len, slugs)) == 31
    assert all(re.fullmatch("[a-z0-9_-]+", slug(text)) for text in texts)
    assert slug("clay") == "clay"
    assert slug("Organic C (%)").startswith("organic-c-")


FORMULAS = ["=1+1", "@SUM(A1)", "+A1", "-2+3", "-cmd|' /C calc'!A0", "+HYPERLINK(B2)", "'=1"]
LABELS = ["+", "-", "++", "+/-", "-ve", "+ve", "-1.5", "-1e-05", "-20 °C", "a=b", "'tis", "(+)-x"]


def test_formulas_are_inert_and_plain_labels_are_not_touched(tmp_path):
    write_columns(tmp_path / "a.csv", {"=y": [*FORMULAS, *LABELS, " =1", "a;=1"]})
    expected = ["'=y", *(f"'{text}" for text in FORMULAS), *LABELS, "' =1", "a;'=1"]
    assert [cell for (cell,) in read(tmp_path / "a.csv")] == expected


def test_our_own_readers_give_the_text_back(tmp_path):
    texts = [*FORMULAS, *LABELS, *(text for text in random_texts("'\"=+-a1;(", 6) if text)]
    path = tmp_path / "a.csv"
    write_columns(path, {"id": texts, "=x": np.arange(len(texts)) / 7})
    assert [row["id"] for row in read_rows(path)] == texts
    table = read_table(path)
    assert (table["id"].tolist(), list(table)) == (texts, ["id", "=x"])
    data = read_data(DataSpec(path=path, separator=","))
    assert (data.ids.tolist(), data.axis.names) == (texts, ["=x"])
