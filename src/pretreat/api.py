"""The commands as Python functions. Each imports what it needs when it is called."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pretreat.analyses import analysis_for
from pretreat.io.result_tables import read_table, with_summary
from pretreat.runtime import results_folder
from pretreat.runtime.config import request_for
from pretreat.runtime.launcher import Machine, Watcher, launch

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from pretreat.models.estimator import SavedEstimator

    type Source = str | PathLike[str] | dict[str, Any] | pd.DataFrame | np.ndarray | None


def analyse(
    command: str,
    source: Source,
    settings: dict[str, Any],
    *,
    out: str | Path | None = None,
    tables_only: bool = False,
    machine: Machine | None = None,
    watcher: Watcher | None = None,
) -> Path | None:
    """Run any analysis through the workflow, and give its results folder; or None, if the
    machine's arguments asked Snakemake for something other than a run.

    `settings` replace keys of the study file, such as `data.signal`, or just `signal`.
    """
    store = None
    if not isinstance(source, str | PathLike | dict | None):
        from pretreat.io.frames import save_frame
        from pretreat.io.in_memory import as_frame

        frame, settings = as_frame(source, settings)
        source, store = {"data": {}}, lambda path: save_frame(frame, path)
    request = request_for(source, settings, tables_only)
    analysis = analysis_for(command, request.config, request.settings)
    folder = Path(out or analysis.output)
    ending = launch(
        command, analysis, request, folder, machine or Machine(), watcher or Watcher(), store
    )
    for notice in ending.notices:
        logging.getLogger("pretreat").warning("%s: %s", folder, notice)
    return folder if ending.published else None


def preview(
    command: str,
    source: str | Path | dict[str, Any] | None,
    settings: dict[str, Any],
    out: Path,
    tables_only: bool,
    machine: Machine,
) -> list[tuple[str, str]]:
    """What was understood and what would be computed, with nothing written."""
    request = request_for(source, settings, tables_only)
    plan = analysis_for(command, request.config, request.settings).plan(request, out)
    return plan.facts(plan.jobs_at_once(machine.count, machine.local))


def run(
    study: Source,
    target: Any = None,
    *,
    out: str | Path = "results",
    preset: str | None = None,
    cores: int | None = None,
    tables_only: bool = False,
    snakemake_args: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """Run a study through the workflow and give its leaderboard.

    `study` is a data file, a DataFrame, an array, a study file, or a mapping with a study file's
    keys. `target` names columns, or holds the values. Further keywords are keys of a study file,
    such as `grid`, or of its sections, such as `signal` and `folds`. The contents of summary.json
    are in the result's `attrs["summary"]`, and its warnings go to the logger "pretreat".
    """
    settings = {"target": target, "preset": preset, **settings}
    machine = Machine(cores, snakemake_args)
    analyse("run", study, settings, out=out, tables_only=tables_only, machine=machine)
    leaderboard = with_summary(out, "leaderboard.csv")
    for name, each in leaderboard.attrs["summary"]["targets"].items():
        for warning in each["warnings"]:
            logging.getLogger("pretreat").warning("%s: %s", name, warning)
    return leaderboard


def demo(**options: Any) -> pd.DataFrame:
    """Run the default study on the bundled soil spectra. It takes the options of `run`."""
    return run(None, **options)


def examples(out: str | Path = "examples") -> pd.DataFrame:
    """Write the files that the tutorial and the recipes use, and say what each holds."""
    import pandas as pd

    from pretreat.example.practice import write_examples

    return pd.DataFrame(write_examples(Path(out)), columns=["file", "holds"])


def explore(
    source: Source,
    target: Any = None,
    *,
    out: str | Path = "exploration",
    cores: int | None = None,
    snakemake_args: Sequence[str] = (),
    **settings: Any,
) -> dict[str, pd.DataFrame]:
    """Explore data by PCA through the workflow, and give each table by name, such as "scores".

    `source` is as for `run`. Further keywords are keys of a study file's `explore` section, such
    as `scale`, `components` and `pretreatment`, or of its `data` section.
    """
    machine = Machine(cores, snakemake_args)
    analyse("explore", source, {"target": target, **settings}, out=out, machine=machine)
    names = [Path(name) for name in results_folder.read_manifest(Path(out)).names]
    tables = [name for name in names if name.suffix == ".csv" and not name.parent.name]
    return {name.stem: read_table(out / name) for name in tables}


def init(
    path: str | Path,
    target: str | list[str] | None,
    *,
    out: str | Path = "study.yaml",
    preset: str | None = None,
    force: bool = False,
    **settings: Any,
) -> pd.DataFrame:
    """Write a commented study file for a data file, and give what was understood of it."""
    import pandas as pd

    from pretreat.analyses.study.template import write_study

    request = request_for(path, {"target": target, "preset": preset, **settings})
    return pd.DataFrame(write_study(request, Path(out), force), columns=["topic", "understood"])


def predict(
    results: str | Path,
    data: str | Path | pd.DataFrame | np.ndarray,
    *,
    model: str = "consensus",
    per_sample: bool = False,
    resample: bool = False,
    allow_import: bool = False,
    **settings: Any,
) -> pd.DataFrame:
    """Predict new samples with the saved model in a results folder or a model file.

    An array needs exactly the model's columns, in its order. Further keywords are the keys that
    say how to read a file, such as `encoding`. `per_sample` merges the scans that share an id.
    """
    import pandas as pd

    from pretreat.models import per_sample as merging
    from pretreat.models.predict import predictions
    from pretreat.models.store import open_model

    saved = open_model(Path(results), model, allow_import=allow_import)
    source = Path(data) if isinstance(data, str) else data
    rows = merging.joined([part.columns for part in predictions(saved, source, resample, settings)])
    return pd.DataFrame(merging.per_sample(rows) if per_sample else rows)


def predict_maps(
    results: str | Path,
    cube: str | Path,
    out: str | Path,
    *,
    model: str = "consensus",
    resample: bool = False,
    allow_import: bool = False,
    force: bool = False,
    cores: int | None = None,
    **settings: Any,
) -> str:
    """Write ENVI maps of a cube's predictions, named after the .hdr file `out`, and a picture.

    Gives the summary that the command prints.
    """
    from pretreat.analyses import mapping

    given = Path(results), Path(cube), Path(out), model, resample, allow_import
    return "\n".join(mapping.predict_maps(*given, force=force, cores=cores, settings=settings))


def check(
    results: str | Path,
    data: Source = None,
    *,
    reference: str | Path | None = None,
    out: str | Path = "checked",
    cores: int | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Check a saved model against new reference values, and give a row for each sample.

    `reference` is a second file that holds them. Further keywords are keys of a check's study
    file, such as `against`, `max_rmsep` and `adjust`; without `data`, `results` is such a file.
    The contents of summary.json are in `attrs["summary"]`.
    """
    settings |= {"target_file": reference} | ({} if data is None else {"results": results})
    analyse("check", results if data is None else data, settings, out=out, machine=Machine(cores))
    return with_summary(out, "samples.csv")


def describe(
    results: str | Path, model: str = "consensus", *, allow_import: bool = False
) -> pd.DataFrame:
    """A saved model's date, bands, samples, range and expected error."""
    import pandas as pd

    from pretreat.models import description
    from pretreat.models.store import open_model

    saved = open_model(Path(results), model, allow_import=allow_import)
    return pd.DataFrame(description.describe(saved), columns=["topic", "text"])


def equation(
    results: str | Path,
    model: str = "consensus",
    *,
    target: str | None = None,
    allow_import: bool = False,
) -> pd.DataFrame:
    """A linear model's pretreatment, intercept and coefficients."""
    import pandas as pd

    from pretreat.models import equation as equations

    return pd.DataFrame(dict(equations.equation(Path(results), model, target, allow_import)))


def select(
    data: Source,
    count: int,
    *,
    given: str | Path | pd.DataFrame | None = None,
    out: str | Path | None = None,
    resample: bool = False,
    force: bool = False,
    cores: int | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Choose which samples to send for reference analysis, and give their `id` and `order`.

    `given` is the data or the results folder of a calibration to complete. Further keywords are
    keys of a study file's `data` section. Notes go to the logger "pretreat". It needs one core.
    """
    from tempfile import TemporaryDirectory

    import pandas as pd

    from pretreat.analyses.select import choosing
    from pretreat.io.frames import save_frame
    from pretreat.io.in_memory import as_frame

    with TemporaryDirectory() as folder:
        if not isinstance(given, str | PathLike | None):
            frame = as_frame(given, {"axis": settings.get("axis")})[0]
            save_frame(frame, given := Path(folder, f"given-{results_folder.FRAME}"))
        if not isinstance(data, str | PathLike | dict | None):
            frame, settings = as_frame(data, settings)
            save_frame(frame, data := Path(folder, results_folder.FRAME))
        known, file = (None if path is None else Path(path) for path in (given, out))
        selection = choosing.select(
            request_for(data, settings), count, known, file, force, resample
        )
    for note in selection.notes:
        logging.getLogger("pretreat").warning("%s", note)
    return pd.DataFrame(selection.columns)


def load_model(
    results: str | Path,
    model: str = "consensus",
    *,
    target: str | None = None,
    allow_import: bool = False,
) -> SavedEstimator:
    """A saved model as a fitted scikit-learn estimator."""
    from pretreat.models.estimator import load_estimator

    return load_estimator(Path(results), model, target, allow_import)


def transfer(
    results: str | Path,
    primary: str | Path | None = None,
    secondary: str | Path | None = None,
    *,
    out: str | Path = "transferred",
    cores: int | None = None,
    snakemake_args: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """Move a study's model to a second instrument, and give the leaderboard of the methods.

    `primary` and `secondary` are files of the same standards on the two instruments; or `results`
    is a YAML file that names all three. The contents of summary.json are in `attrs["summary"]`.
    """
    from pretreat.analyses.transfer import request

    source, settings = request(results, primary, secondary, settings)
    analyse("transfer", source, settings, out=out, machine=Machine(cores, snakemake_args))
    return with_summary(out, "leaderboard.csv")


def match(
    library: Source,
    queries: str | Path | pd.DataFrame | np.ndarray | None = None,
    *,
    out: str | Path = "matched",
    cores: int | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Find each query's best matches in a library of spectra or recordings.

    Without queries, the library is tried against itself. Further keywords are keys of the `match`
    or `data` section of its study file. The contents of summary.json are in `attrs["summary"]`.
    """
    from tempfile import TemporaryDirectory

    from pretreat.io.frames import save_frame
    from pretreat.io.in_memory import as_frame

    with TemporaryDirectory() as folder:
        if not isinstance(queries, str | PathLike | None):
            frame = as_frame(queries, {"axis": settings.get("axis")})[0]
            save_frame(frame, queries := Path(folder, f"queries-{results_folder.FRAME}"))
        settings["queries"] = queries and Path(queries).absolute()
        analyse("match", library, settings, out=out, machine=Machine(cores))
    return with_summary(out, "matches.csv")


def unmix(
    cube: str | Path | dict[str, Any],
    endmembers: int | None = None,
    *,
    library: str | Path | None = None,
    out: str | Path = "unmixed",
    cores: int | None = None,
    snakemake_args: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """Unmix an ENVI cube, or what a YAML file names, and give the recommended endmembers.

    Further keywords are keys of that file, such as `targets` and `truth`. The contents of
    summary.json, with the comparison of the reductions, are in `attrs["summary"]`.
    """
    settings |= {"endmembers": endmembers, "library": library and Path(library).resolve()}
    analyse("unmix", cube, settings, out=out, machine=Machine(cores, snakemake_args))
    return with_summary(out, "endmembers.csv")


def mr(
    source: Source,
    outcome: str | None = None,
    *,
    correlation: str | Path | None = None,
    out: str | Path = "mendelian",
    cores: int | None = None,
    snakemake_args: Sequence[str] = (),
    **settings: Any,
) -> pd.DataFrame:
    """Estimate causal effects by Mendelian randomisation, and give the table of estimates.

    `source` is a file or a DataFrame of the variants' effects, or a study file. Further keywords
    are its keys, such as `components`. The contents of summary.json are in `attrs["summary"]`.
    """
    settings |= {"outcome": outcome, "correlation": correlation and Path(correlation).resolve()}
    analyse("mr", source, settings, out=out, machine=Machine(cores, snakemake_args))
    estimates = with_summary(out, "estimates.csv")
    for warning in estimates.attrs["summary"]["warnings"]:
        logging.getLogger("pretreat").warning("%s", warning)
    return estimates


def steps() -> pd.DataFrame:
    """Every step, with its stage, parameters and description."""
    import pandas as pd

    from pretreat.catalogue.listing import listing

    return pd.DataFrame(listing())


def step(name: str, **parameters: Any) -> Any:
    """A step as an unfitted scikit-learn estimator, such as `step("savgol", window=7)`."""
    from pretreat.estimators import make

    return make(name, **parameters)
