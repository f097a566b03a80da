"""Time each command as a whole process, through the command line, plain Snakemake and Python.

    python scripts/benchmarks/commands.py small|large [NAME ...]

All data are simulated, and every run starts from an empty results folder.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from benchmark import made_spectra, timed
from simulate_remarks import remarks

import pretreat
from pretreat.example import genetics, minerals

SNAKEFILE = Path(__file__).resolve().parents[2] / "Snakefile"
SIZES = {
    "small": {"spectra": 120, "new": 25, "texts": 500, "side": 60, "variants": (100, 30, 5)},
    "large": {"spectra": 1000, "new": 5000, "texts": 5000, "side": 400, "variants": (400, 100, 8)},
}
DATA = {"path": "data.csv", "target": "y", "signal": "reflectance"}
STUDIES: dict[str, dict[str, Any]] = {
    "run": {"data": DATA},
    "tables": {"data": DATA, "tables_only": True},
    "quick": {"data": DATA, "preset": "quick", "tables_only": True},
    "wide": {"data": DATA, "preset": "wide", "tables_only": True},
    "classes": {"data": DATA | {"target": "third"}, "tables_only": True},
    "authentic": {"data": DATA | {"target": "third"}, "authentic": "low"},
    "text": {"data": {"path": "texts.csv", "target": "simulated_emotion"}},
    "explore": {"command": "explore", "data": DATA},
    "check": {"command": "check", "data": {"path": "new.csv"}, "check": {"results": "model"}},
    "transfer": {
        "command": "transfer",
        "results": "model",
        "primary": {"path": "first.csv"},
        "data": {"path": "second.csv"},
    },
    "match": {"command": "match", "data": {"path": "new.csv"}, "match": {"queries": "first.csv"}},
    "unmix": {"command": "unmix", "data": {"path": "cube.hdr"}},
    "mr": {"command": "mr", "data": {"path": "effects.csv"}, "mr": {"outcome": "disease"}},
}
WITHOUT_A_FOLDER: dict[str, tuple[list[object], str]] = {
    "predict": (["model", "new.csv"], "'model', 'new.csv').to_csv('out.csv'"),
    "select": (["new.csv", "--count", 10], "'new.csv', 10, out='out.csv'"),
}


def write_data(size: dict[str, Any], folder: Path) -> None:
    rng, rows = np.random.default_rng(1), size["spectra"]
    table = made_spectra(rows + size["new"], 700).rename_axis("id")
    thirds = pd.qcut(table.y, 3, labels=["low", "middle", "high"]).rename("third")
    first = table[:30].drop(columns="y")
    tables = {"data": pd.concat([thirds, table], axis=1)[:rows], "new": table[rows:]}
    tables |= {"first": first, "second": rng.normal(0.01, 1e-3, first.shape) + 0.9 * first}
    for name, each in tables.items():
        each.to_csv(folder / f"{name}.csv", float_format="%.6g")
    remarks(size["texts"]).to_csv(folder / "texts.csv", index=False)
    effects = genetics.simulate(rng, genetics.DESIGNS["paper"], size["variants"])[0]
    genetics.as_table(effects).to_csv(folder / "effects.csv", index=False)
    bands, side = np.arange(400, 2400, 10), size["side"]
    cube = minerals.mix(minerals.minerals(5, rng, bands), rng, side).cube
    minerals.save_image(folder / "cube.hdr", rng.normal(cube, 0.005), {"wavelength": [*bands]})
    study = {"data": DATA | {"path": str(folder / "data.csv")}, "preset": "quick"}
    pretreat.run(study, out=folder / "model")


def interfaces(name: str, folder: Path) -> dict[str, list[object]]:
    if name in WITHOUT_A_FOLDER:
        words, arguments = WITHOUT_A_FOLDER[name]
        return {
            "command": ["-m", "pretreat", name, *words, "--out", "out.csv"],
            "Python": ["-c", f"import pretreat; pretreat.{name}({arguments})"],
        }
    study = dict(STUDIES[name])
    command, tables_only = study.get("command", "run"), study.pop("tables_only", False)
    (folder / "study.yaml").write_text(json.dumps(study))
    flags, keywords = ["--tables-only"] * tables_only, ", tables_only=True" * tables_only
    snakemake = ["-s", SNAKEFILE, "--cores", "all", "--configfile", "study.yaml"]
    return {
        "command": ["-m", "pretreat", command, "study.yaml", "--out", "out", *flags],
        "Snakemake": ["-m", "snakemake", *snakemake, "--config", "output=out", f"{tables_only=}"],
        "Python": ["-c", f"import pretreat; pretreat.{command}('study.yaml', out='out'{keywords})"],
    }


def main(size: str, names: list[str], folder: Path) -> None:
    write_data(SIZES[size], folder)
    for name in names or [*STUDIES, *WITHOUT_A_FOLDER]:
        cells = []
        for way, arguments in interfaces(name, folder).items():
            shutil.rmtree(folder / "out", ignore_errors=True)
            (folder / "out.csv").unlink(missing_ok=True)
            seconds, memory = timed([sys.executable, *arguments], folder)
            cells.append(f"{way} {seconds:5.1f} s {memory:4.2f} GB")
        print(f"{name:10}", "   ".join(cells), flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2:], Path(scratch))
