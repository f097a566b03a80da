"""What a study did, as the phrases of `methods.html` and the rows of its tables."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from pretreat.analyses.study.page import notation
from pretreat.analyses.study.page.view import View
from pretreat.catalogue.configured import ConfiguredStep, show, show_all
from pretreat.catalogue.sources import SOURCES, Source
from pretreat.catalogue.stages import STAGES
from pretreat.data.spec import DataSpec
from pretreat.engine import choice
from pretreat.reporting.page import number
from pretreat.reporting.style import unit_of
from pretreat.words import count, listed, some

_MOST_REASONS = _MOST_OPTIONS = 12
_SCHEMES = {
    "random": "{folds} random folds",
    "interleaved": "{folds} interleaved folds",
    "consecutive": "{folds} consecutive folds",
    "spatial": "{folds} spatial folds",
    "blocks": "{folds} folds of spatial blocks",
    "loo": "leaving out one {unit} at a time",
    "column": "the {folds} folds given in the column “{column}”",
}
HOLDOUTS = {
    "random": "drawn at random",
    "every_kth": "taken at even steps in the order of the target",
    "kennard_stone": "those that the Kennard-Stone algorithm did not select",
    "spxy": "those that the SPXY algorithm did not select",
    "column": "marked in the column “{column}”",
    "file": "read from a second file",
}
_SEARCHES = {
    "random": "a random search",
    "genetic": "a genetic algorithm",
    "mayfly": "the mayfly algorithm",
}
_CONVERSIONS = {
    "reflectance": "The file held reflectance, R.",
    "reflectance_percent": "The file's percent reflectance was divided by 100, to give R.",
    "absorbance": "The file's absorbance, A, was converted to reflectance, R = 10^−A.",
}
_OVERRULED = {
    ("pca", "variance"): ["components"],
    ("resample", "spacing"): ["factor"],
    ("sensitive_bands", "count"): ["alpha", "least_r"],
    ("sensitive_bands", "least_r"): ["alpha"],
    ("vip", "count"): ["threshold"],
}
"""The parameters that a step ignores once it is given another."""


class References:
    """Collects the sources that a text cites, for the list that follows it."""

    def __init__(self) -> None:
        self.cited: set[Source] = set()

    def cite(self, name: str, first: str = "") -> str:
        """To follow a method's name: any words to put first, and its source, in brackets."""
        if source := SOURCES.get(name):
            self.cited.add(source)
        inside = "; ".join(filter(None, [first, source.cited if source else ""]))
        return f" ({inside})" if inside else ""

    @property
    def entries(self) -> list[str]:
        return sorted(source.entry for source in self.cited)


def data(view: View, section: dict[str, Any]) -> str:
    """What was measured, and what was left out or filled in. `section` is the study's `data`."""
    dataset, axis, total = view.dataset, view.dataset.axis, view.calibration + view.held_out
    spec = DataSpec(**section)
    text = f"The data were {view.counted(total)}"
    if axis.spectral:
        spans = [(axis.label(part.start), axis.label(part.stop - 1)) for part in axis.segments()]
        ranges = listed([f"{low} to {high}" for low, high in spans])
        text += f" of {count(len(axis.positions), 'band')}, from {ranges} {unit_of(axis)}".rstrip()
    elif not axis.medium:
        text += f" of {count(len(axis.positions), 'variable')}"
    values = view.outcome.samples.observed
    if view.classes:
        target = f"had {len(view.classes):,} classes"
    else:
        target = f"ranged from {view.span(values)}"
        target += (
            f" (mean {number(values.mean())}, standard deviation {number(values.std(ddof=1))})"
        )
    sentences = [f"{text}.", f"The target, {view.target}, {target}."]
    if excluded := [*spec.excluded, *spec.excluded_for(view.target)]:
        sentences.append(f"We excluded {view.counted(len(excluded))} ({some(excluded, 20)}).")
    unknown = np.isnan(dataset.targets[view.target].values)
    if empty := int((unknown & ~np.isin(dataset.ids, excluded)).sum()):
        sentences.append(f"We left out {view.counted(empty)} with no value of the target.")
    if spec.is_cube and len(dataset.ids) == spec.pixels:
        sentences.append(f"At most {spec.pixels:,} labelled pixels were used, drawn at random.")
    if spec.replicates == "average":
        sentences.append("Replicate scans were averaged.")
    if (
        not axis.spectral
        and not axis.medium
        and (gaps := int(np.isnan(view.outcome.samples.x).sum()))
    ):
        sentences.append(
            f"Empty cells ({gaps:,}) were filled with the median, or the commonest level, of the "
            "training rows."
        )
    if axis.categories:
        sentences.append("Each level of a category became a column of zeros and ones.")
    return " ".join(sentences)


def scales(view: View) -> str:
    """How the file's values were converted, and which scale each step saw."""
    if not (signal := view.dataset.signal):
        return "The file's values were used as they are." if view.dataset.axis.spectral else ""
    sentences = [_CONVERSIONS[signal]]
    if view.labels("denoise") != ["none"]:
        sentences.append("Denoisers were applied to R.")
    if signal == "absorbance":
        sentences.append("Untreated spectra are A, which is log(1/R).")
    return " ".join(sentences)


def consensus(view: View) -> str:
    most = f"at most {choice.MOST_MEMBERS} of " * (len(view.distinct) > choice.MOST_MEMBERS)
    best = f"best {choice.CANDIDATES} " * (len(view.distinct) > choice.CANDIDATES)
    rule = (
        f"The consensus is a weighted mean of {most}the {best}pipelines. The winner gets "
        f"{choice.WINNER_SHARE:.0%} outright, and the rest is shared so as to lower the mean's "
        "cross-validated squared error, with a penalty on uneven weights."
    )
    if view.classes:
        return rule
    return (
        f"{rule} Each member's prediction is first held near their weighted "
        f"median, within {choice.BAND} times that mean's RMSECV."
    )


def searches(view: View, references: References) -> str:
    methods = (each.method for each in view.searches if not each.exhaustive)
    used = dict.fromkeys(_SEARCHES[method] + references.cite(method) for method in methods)
    if not used:
        return ""
    return (
        f"Searched models tried as many settings as their budget, picked by "
        f"{listed([*used], 'or')}. Each search was run afresh without each {view.part}, and once "
        f"on all calibration {view.nouns}."
    )


def reasons(view: View) -> list[tuple[str, str, int]]:
    """Why pipelines were skipped: each reason with an example and a count."""
    example = {row["reason"]: row["pipeline"] for row in reversed(view.skipped)}
    tally = Counter(row["reason"] for row in view.skipped).most_common()
    lines = [(reason, example[reason], total) for reason, total in tally[:_MOST_REASONS]]
    if rest := [total for _, total in tally[_MOST_REASONS:]]:
        lines.append((f"{count(len(rest), 'other reason')}: see leaderboard.csv", "", sum(rest)))
    return lines


def steps(view: View) -> list[list[str]]:
    """The stage, name, description and parameters of every step in the grid."""
    calls: dict[tuple[str, str], list[ConfiguredStep]] = {}
    for stage, options in view.stages.items():
        for call in (call for option in options for call in option.calls):
            first = call.name in view.dataset.kind.first_steps
            calls.setdefault(("prepare" if first else stage, call.name), []).append(call)
    lines = []
    for (stage, name), used in calls.items():
        summary = used[0].step.summary.replace("`", "")
        summary = summary if stage == "extract" else notation.in_terms_of(summary, view.dataset)
        lines.append([stage, name, summary, _parameters(used)])
    return lines


def _parameters(calls: Sequence[ConfiguredStep]) -> str:
    values: dict[tuple[str, bool], dict[str, Any]] = {}
    searched = dict.fromkeys(
        f"{name} searched from {show(span.low)} to {show(span.high)}{' (log scale)' * span.log}"
        for call in calls
        for name, span in call.ranges.items()
    )
    for call in calls:
        lists = {name: each for name, each in call.tuned.items() if name not in call.ranges}
        given = {k: [v] for k, v in call.fixed.items()} | lists
        for name in [name for name, each in given.items() if None not in each]:
            for unused in _OVERRULED.get((call.name, name), ()):
                given.pop(unused, None)
        for name, each in given.items():
            tuned = name in call.tuned and len(each) > 1
            values.setdefault((name, tuned), {}).update({show(v): v for v in each})
    phrases = (
        f"{name} {'tuned over' if tuned else '='} {show_all(list(each.values()), ' to ', ', ')}"
        for (name, tuned), each in values.items()
        if list(each.values()) != [None]
    )
    return "; ".join([*phrases, *searched])


def grid(view: View, references: References) -> str:
    """A sentence for each stage, on its options and the steps that they are made of."""
    dataset, sentences = view.dataset, []
    for stage, options in view.stages.items():
        if view.labels(stage) == ["none"]:
            continue
        noun, shorts = STAGES[stage].noun, [view.short(stage, o.label) for o in options]
        own = [[c.name for c in o.calls if c.name not in dataset.kind.first_steps] for o in options]
        were = f"The {noun} was" if len(options) == 1 else f"The {noun}s were"
        if stage != "transform" and len(options) <= _MOST_OPTIONS and max(map(len, own)) == 1:
            each = (
                notation.words(steps[0], dataset) + references.cite(steps[0], short)
                if steps
                else f"none ({short})"
                for steps, short in zip(own, shorts, strict=True)
            )
            sentences.append(f"{were} {listed([*each])}.")
            continue
        names = dict.fromkeys(name for steps in own for name in steps)
        named = listed([notation.words(name, dataset) + references.cite(name) for name in names])
        which = listed(shorts) if len(options) <= _MOST_OPTIONS else f"{len(options):,} in all"
        sentences.append(f"{were} {which}, made with {named}.")
    return " ".join(sentences)


def winner(view: View) -> str:
    """With its setting, and what its reduction left."""
    row, text = view.ran[0], view.spelled(view.ran[0])
    text += f" with {row['settings']}" if row["settings"] else ""
    if row["reduce"] != "none" and view.inspection.pipelines:
        text += f"; its reduction left {count(view.inspection.pipelines[0].inputs, 'input')}"
    return text


def scheme(view: View, validation: dict[str, Any]) -> str:
    plan, unit = view.outcome.split_plan, "group" if view.groups < view.calibration else view.noun
    terms = {**validation, "folds": len(plan.fold_names), "unit": unit}
    parts = [_SCHEMES[validation["scheme"]].format_map(terms)]
    if view.classes and validation["scheme"] not in ("loo", "column"):
        parts.append("stratified by class")
    if plan.buffer:
        parts.append(f"with no training pixel within {count(plan.buffer, 'pixel')} of a tested one")
    if len(plan.folds) > 1:
        parts.append(f"repeated {len(plan.folds)} times")
    return ", ".join(parts)


def libraries(versions: dict[str, str]) -> str:
    return listed([f"{k} {v}" for k, v in versions.items() if k not in ("pretreat", "python")])
