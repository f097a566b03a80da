"""The tables of a results folder, read back as DataFrames."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from pretreat.io.formulas import as_typed

if TYPE_CHECKING:
    import pandas as pd

_TEXT = (
    *("target", "id", "pipeline", "settings", "same_as", "reason"),
    *("variable", "query", "match", "term"),
)


def read_table(path: Path) -> "pd.DataFrame":
    """A name such as 007 or NA stays text."""
    import pandas as pd

    kinds = dict.fromkeys(_TEXT, str)
    table = pd.read_csv(path, dtype=kinds, keep_default_na=False, na_values=[""])
    for name in table.select_dtypes(exclude=["number", "bool"]):
        typed = table[name].map(lambda cell: as_typed(cell) if isinstance(cell, str) else cell)
        table[name] = typed.astype(table[name].dtype)
    return table.rename(columns=as_typed)


def with_summary(folder: str | Path, name: str) -> "pd.DataFrame":
    """One table, with the contents of summary.json in its `attrs["summary"]`."""
    table = read_table(Path(folder, name))
    table.attrs["summary"] = json.loads(Path(folder, "summary.json").read_bytes())
    return table
