"""The page of an exploration."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from pretreat.analyses.explore import repeats
from pretreat.analyses.explore.analysis import Exploration
from pretreat.analyses.explore.counts import ADVICE
from pretreat.analyses.explore.page import (
    component_figures,
    findings,
    outlier_figures,
    variable_figures,
    weight,
)
from pretreat.analyses.explore.page.canvas import Canvas
from pretreat.analyses.explore.page.colours import LONGEST_NAME, colourings, outside_columns
from pretreat.analyses.explore.reasons import USUAL
from pretreat.analyses.explore.selection import ENOUGH
from pretreat.data.dataset import Dataset
from pretreat.data.describe import describe
from pretreat.engine.options import expand
from pretreat.engine.pipeline import Option
from pretreat.io.file_spec import source_name
from pretreat.numerics.pca.diagnostics import ellipse_radii
from pretreat.numerics.pca.matrix import MOST_LEVELS, SCALINGS
from pretreat.reporting import page, pca_plots, scatter, style

_FEWEST_AXES, _MOST_AXES = 10, 20
_TABLE_COMPONENTS = 10


def write_report(
    exploration: Exploration,
    dataset: Dataset,
    study: dict[str, Any],
    chain: Option,
    reasons: list[str],
    folder: Path,
    images: Sequence[style.Picture] = (),
) -> None:
    """Write `report.html` and `figures/`. `reasons` are those of the odd rows."""
    matrix, outside = exploration.matrix, outside_columns(dataset)
    colours = colourings(dataset, outside, exploration.diagnostics)
    names = np.array(style.distinct(dataset.ids, LONGEST_NAME))
    plot = partial(scatter.interactive, names, _axes(exploration), colours)
    shown = weight.rows_that_fit(len(names), np.r_[exploration.odd, exploration.viewed], plot)
    canvas = Canvas(
        **vars(exploration),
        ids=dataset.ids,
        names=names,
        shown=shown,
        colouring=colours[0],
        folder=folder,
    )
    kind, nouns = (
        page.module_for(f"{__package__}.kinds", dataset.axis.medium),
        findings.nouns_of(dataset),
    )
    with style.drawing():
        pictures = _pictures(canvas, dataset) | {each.name: each for each in images}
        own = kind.section(exploration, dataset, folder) if kind else {}
    example = str(dataset.ids[exploration.odd[0] if len(exploration.odd) else 0])
    write = partial(
        page.write,
        Path(__file__).with_name("exploration.html"),
        folder,
        **vars(exploration),
        dataset=dataset,
        names=names,
        nouns=nouns,
        kind=kind,
        own=own,
        name=source_name(study["data"]["path"]),
        chain=chain,
        extractor=dataset.axis.medium and expand(study["explore"]["extract"], "extract")[0].label,
        asked=study["explore"]["components"],
        shown=len(shown),
        scaling=SCALINGS[matrix.scale],
        facts_of_data=describe(dataset),
        constant=np.array(matrix.labels)[~matrix.varies].tolist(),
        advice=ADVICE,
        bad_bands=[matrix.axis.label(band) for band in exploration.counts.tested.bad_bands],
        images=[each.name for each in images],
        reasons=reasons,
        pattern=findings.main_pattern(exploration, bool(chain.calls)),
        links=findings.links(exploration, outside, dataset.targets),
        ends_of=findings.ends_of,
        near_repeats=findings.near_repeats(exploration),
        exclusion=findings.exclusion(study["data"].get("exclude", []), example),
        table_columns=min(exploration.listed, _TABLE_COMPONENTS),
        least={"r": repeats.STRAIGHT, "information": repeats.SHARED, "agreement": ENOUGH},
        usual=USUAL,
        most_levels=MOST_LEVELS,
        plot=plot(shown),
    )
    write(pictures=pictures)
    if (excess := (folder / "report.html").stat().st_size - weight.MOST_BYTES) > 0:
        write(pictures=weight.lightened(pictures, excess, folder))


def _pictures(canvas: Canvas, dataset: Dataset) -> dict[str, style.Picture]:
    """By the name of their files. One that has nothing to show is left out."""
    drawn = [draw(canvas) for draw in (*component_figures.FIGURES, *outlier_figures.FIGURES)]
    drawn.append(outlier_figures.oddest_spectra(canvas, dataset))
    if canvas.redundancy:
        drawn += variable_figures.maps(canvas, canvas.redundancy)
        drawn.append(variable_figures.selection(canvas, canvas.redundancy))
    return {picture.name: picture for picture in drawn if picture}


def _axes(exploration: Exploration) -> list[tuple[str, np.ndarray, float]]:
    """Those of the interactive plot."""
    pca, most = exploration.pca, np.clip(exploration.listed, _FEWEST_AXES, _MOST_AXES)
    radii = ellipse_radii(pca, exploration.diagnostics.alpha)[:most]
    axes = [(pca_plots.component_name(pca, at), pca.scores[:, at], r) for at, r in enumerate(radii)]
    for name, points in exploration.views.items():
        placed = np.full((len(pca.scores), 2), np.nan)
        placed[exploration.viewed] = points
        axes += [(f"{name} {at}", column, 0) for at, column in enumerate(placed.T, 1)]
    return axes
