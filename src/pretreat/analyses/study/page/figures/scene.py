"""The labels, the folds and the errors of a study of a cube, drawn on its scene."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pretreat.analyses.study.page.view import View
from pretreat.data.cubes.places import places_of
from pretreat.data.spec import DataSpec
from pretreat.io.envi.cube import open_cube
from pretreat.io.envi.writing import class_colour
from pretreat.reporting import maps, style

_FEW_ENOUGH_FOR_DOTS = 0.05
"""Rows that cover less than this share of the scene are drawn as dots."""


def scene_figures(views: Sequence[View], data: dict[str, Any]) -> list[style.Picture]:
    """`data` is the study's section."""
    spec = DataSpec(**data)
    cube = open_cube(spec.path, spec.encoding)
    colours = cube.colours()
    return [_on_the_scene(view, colours, cube.image.step) for view in views]


def _on_the_scene(view: View, colours: np.ndarray, step: int) -> style.Picture:
    """`colours` is a thumbnail of every `step`th line and sample."""
    plan, samples, size = view.outcome.split_plan, view.outcome.samples, view.calibration
    places = places_of(view.dataset)[plan.rows]
    folds = np.r_[plan.folds[0], np.full(view.held_out, -1)]
    nested = view.comparison.procedures["consensus"].nested[0]
    titles = ["Labels" if view.classes else view.target, "Folds", "What tests the first fold"]
    figure, every = maps.map_panels([*titles, "Errors of the consensus"], colours.shape)
    for axes in every:
        maps.show_scene(axes, colours, step, faded=True)
    labels, dealt, first, errors = (_Layer(axes, colours.shape[:2], step) for axes in every)

    names = [f"fold {name}" for name in plan.fold_names]
    hues = [*map(class_colour, range(len(names)))]
    held = ["held out"] * bool(view.held_out)
    codes = np.where(folds < 0, len(names), folds)
    dealt.key(dealt.classes(places, codes, names + held, hues + [style.INK] * len(held)))
    train, test, _ = next(plan.splits.outer(0))
    roles = np.full(size, 2)
    roles[train], roles[test] = 1, 0
    parts = ["tested", "trained on", "buffer, unused"][: roles.max() + 1]
    shades = [style.BLUE, style.INK, style.AMBER][: len(parts)]
    first.key(first.classes(places[:size], roles, parts, shades))
    first.axes.set_title(f"One round: testing {style.short(names[0])}")
    if view.classes:
        observed = samples.observed.argmax(axis=1)
        maps.class_legend(figure, labels.classes(places, observed, view.classes))
        wrong = (nested.argmax(axis=1) != observed[:size]).astype(int)
        marks = errors.classes(places[:size], wrong, ["right", "wrong"], [style.SKY, style.ORANGE])
        errors.key(marks)
    else:
        labels.values(places, samples.observed[:, 0], view.unit)
        misses = nested[:, 0] - view.observed[:, 0]
        reach = float(np.quantile(np.abs(misses), 0.98)) or 1
        errors.values(places[:size], misses, "predicted − observed", (-reach, reach), "coolwarm")

    numbers = {"id": samples.ids, "line": places[:, 0], "sample": places[:, 1]}
    caption = (
        "The study on its scene. The axes count samples (across) and lines (down) from 0. Each "
        "fold is predicted in turn by models that were trained on the others."
    )
    caption += " The legend at the bottom is for the labels." * bool(view.classes)
    fold = np.array([*plan.fold_names, "held out"])[codes]
    return view.save(figure, "scene", numbers | {"fold": fold}, caption)


class _Layer:
    """Draws rows at their places on one panel: as pixels, or as dots if those would be lost."""

    def __init__(self, axes: Any, shape: tuple[int, ...], step: int) -> None:
        self.axes, self.shape, self.step = axes, shape, step

    def classes(
        self, places: np.ndarray, codes: np.ndarray, names: list[str], hues: list[str] | None = None
    ) -> list[Any]:
        hues = hues or [*map(class_colour, range(len(names)))]
        image = self._image(places, codes + 1, 0)
        if self._sparse(places):
            self._dots(places, np.array(hues)[codes])
            image[:] = 0
        return maps.show_classes(self.axes, image, names, self.step, hues)

    def values(
        self,
        places: np.ndarray,
        values: np.ndarray,
        label: str,
        limits: tuple[float, float] | None = None,
        scale: str = "viridis",
    ) -> None:
        image = self._image(places, values, np.nan)
        drawn = maps.show_values(self.axes, image, self.step, style.short(label), limits, scale)
        drawn.set_cmap(drawn.cmap.with_extremes(bad="none"))
        if self._sparse(places):
            self._dots(places, drawn.to_rgba(values))

    def key(self, entries: list[Any]) -> None:
        maps.key_below(self.axes, entries)

    def _sparse(self, places: np.ndarray) -> bool:
        return bool(len(places) < _FEW_ENOUGH_FOR_DOTS * np.prod(self.shape))

    def _image(self, places: np.ndarray, values: np.ndarray, blank: float) -> np.ndarray:
        image = np.full(self.shape, float(blank))
        image[*(places // self.step).T] = values
        return image

    def _dots(self, places: np.ndarray, colours: np.ndarray) -> None:
        area = float(np.clip(4000 / len(places), 0.6, 18))
        self.axes.scatter(*places.T[::-1], area, colours, linewidths=0, rasterized=True, zorder=2)
