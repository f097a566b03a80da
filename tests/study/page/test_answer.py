"""The first screen must be true, also when a study has little to say."""

import re
from collections import defaultdict
from html import unescape

import numpy as np
import pandas as pd
import pytest

from pretreat.analyses.study.page import answer, document, methods, notation
from pretreat.analyses.study.page.worst import worst
from pretreat.catalogue.registry import catalogue
from pretreat.reporting.page import number


def page_of(view, study=None):
    sections = {"data": {"path": "data.csv"}, "validation": {"scheme": "random"}}
    provenance = {"versions": {"pretreat": "1", "python": "3"}}
    if study:
        sections, provenance = study.plan.config, study.plan.provenance
    document.write_report([view], {view.target: defaultdict(list)}, None, sections, provenance, [])
    return (view.folder / "report.html").read_text(encoding="utf-8")


def text_of(html):
    return unescape(re.sub(r"[ \n]+", " ", re.sub("<.*?>", "", html))).strip()


def said(view):
    answers = page_of(view).partition('<header id="answer">')[2].partition("Members of the")[0]
    pairs = re.findall(r"<dt>(.*?)</dt>\s*<dd>(.*?)</dd>", answers, re.DOTALL)
    return {question: text_of(text) for question, text in pairs}


HELPED, BEST, PLAIN = (
    "Did pretreatment help?",
    "Is the winner really best?",
    "Is it better than plain PLS?",
)


def test_it_quotes_the_expected_error_and_explains_the_winners_other_figures(awkward):
    view = awkward.view()
    found = view.comparison.procedures
    view.ran[0] |= {"rmsecv": 111, "rmse_nested": 222}
    text, errors = said(view), found["consensus"].nested - view.observed
    assert (
        f"about {number(found['consensus'].expected)}\u00a0g kg⁻¹ (RMSE) on new spectra"
        in text["Expect"]
    )
    assert (
        f"were {number(np.sort(abs(errors), axis=None)[86])}\u00a0g kg⁻¹ or less" in text["Expect"]
    )
    assert (
        f"RPD {number(view.observed.std(ddof=1) / found['consensus'].expected, 2)}"
        in text["Expect"]
    )
    why = text["Why do its figures differ?"]
    assert f"quote {number(found['winner'].expected)}" in why
    assert "RMSECV of 111 and nested RMSE of 222" in why


def test_it_gives_the_error_on_the_held_out_rows_and_names_the_worst(awkward):
    view = awkward.view()
    errors = view.comparison.procedures["consensus"].fitted - view.outcome.samples.observed
    rmsep = number(np.sqrt(np.mean(errors[48:] ** 2)))
    assert f"On the 12 held-out spectra, the error (RMSEP) was {rmsep}" in said(view)["Expect"]
    page, name = page_of(view), view.outcome.samples.ids[48 + abs(errors[48:]).argmax()]
    assert f"<div>RMSEP {rmsep}</div>" in page.split('class="card"')[1]
    assert re.search("<td>(.*?)</td>", page.partition("The worst held-out")[2])[1] == name


def test_every_misclassified_row_is_named(classes):
    view = classes.view()
    called = view.comparison.procedures["consensus"].nested[0].argmax(axis=1)
    wrong = view.outcome.samples.ids[called != view.observed.argmax(axis=1)]
    assert len(wrong) and sorted(each.id for each in worst(view)) == sorted(wrong)


def test_it_names_what_mattered_and_what_was_skipped(awkward):
    text = said(awkward.view())
    assert "KNN in place of PLSR (+" in text["What mattered?"].partition("Worse")[2]
    assert "8 pipelines could not be computed" in text[BEST]


def test_one_pipeline_has_no_ranking_and_no_effects(run, spectra):
    view = run(spectra).view()
    text = said(view)
    assert not view.verdict.warnings
    assert not {BEST, "What mattered?"} & text.keys()
    assert text["Use"].startswith("The winner: partial least squares regression with components=")
    assert text[HELPED].startswith("None was applied")
    assert "the same as that of plain PLSR" in text[PLAIN]


def test_it_says_when_plain_pls_beats_the_whole_grid(run, spectra):
    text = said(run(spectra, {"model": ["knn"]}).view())
    assert "plain PLSR on the untreated spectra did clearly better" in text["Watch for"]
    assert text[PLAIN].startswith("No.") and "higher than that of plain PLSR" in text[PLAIN]


def test_a_setting_at_the_edge_is_on_the_first_screen_once(run, spectra):
    text = said(run(spectra, {"model": [{"plsr": {"components": [1, 2]}}]}).view())
    assert text["Watch for"].count("components=2 is the largest value tried") == 1


def test_noise_gets_a_warning_and_no_plain_recommendation(run, spectra):
    noise = spectra.assign(y=np.random.default_rng(1).normal(size=len(spectra)))
    text = said(run(noise, {"transform": ["none", "log"], "model": ["plsr", "knn"]}).view())
    assert "skill" in text["Watch for"].lower()
    assert text["Use"].startswith("If you use a model at all")


def test_pipelines_that_predict_alike_are_all_tied_and_nothing_matters(run, spectra):
    grid = {"denoise": ["none", {"savgol": {"window": 5, "order": 4}}]}
    text = said(run(spectra, grid).view())
    assert text[BEST].startswith("None of the 2 distinct pipelines can be ruled out")
    assert text["What mattered?"] == "No option clearly changed the RMSE by 1% or more."
    assert text[HELPED].startswith("No")


def test_it_explains_why_the_leaderboard_marks_more_ties(run, spectra):
    text = said(run(spectra, {"transform": ["log", "log_reciprocal", "snv"]}).view())[BEST]
    assert "because it also lists 1 that only repeat" in text


def test_it_says_when_the_winner_is_outside_the_tie_set(awkward):
    view = awkward.view()
    view.ran[0]["tied_with_best"] = True
    assert "outside" not in said(view)[BEST]
    view.ran[0]["tied_with_best"] = False
    assert "The winner is outside that set" in said(view)[BEST]


@pytest.mark.parametrize(
    ("study", "change", "words"),
    [
        ("awkward", (-10, -15, -5), "Yes. The winner's RMSE is 10% lower"),
        ("awkward", (10, 5, 15), "No. The winner's RMSE is 10% higher"),
        ("awkward", (-10, -25, 5), "Not clearly"),
        ("classes", (3, 1, 5), "Yes. The winner's balanced accuracy is 3.0\u00a0points higher"),
        ("classes", (-3, -5, -1), "No."),
    ],
)
def test_a_gain_is_less_error_or_more_accuracy(request, study, change, words):
    view = request.getfixturevalue(study).view()
    view.ran[0] = view.ran[0] | {"reduce": view.labels("reduce")[1]}
    contrast = dict(zip(("estimate", "lower", "upper"), change, strict=True))
    view.comparison.contrasts["winner against untreated"] = contrast
    assert answer.pretreatment(view).startswith(words)
    if change[0] * view.measure.sign < 0:
        view.ran[0] |= {"denoise": "none", "transform": "none", "reduce": "none"}
        assert answer.pretreatment(view) == "No. The winner applies none."


def test_a_table_is_told_whether_pca_helped_and_hears_of_no_bands(run, classes):
    table = pd.read_csv(classes.plan.out.parent / "data.csv")
    grid = {"reduce": ["none", {"pca": {"variance": 0.9}}], "model": ["lda"]}
    study = run(table, grid, {"exclude": ["7"]})
    text, page = said(study.view()), text_of(page_of(study.view(), study).partition("<main>")[2])
    assert "PCADR [variance=0.9]" in text["Did PCA help?"] and HELPED not in text
    assert not re.search(r"\bbands?\b|spectr|components = 25", page.partition("Files beside")[0])
    assert "We excluded 1 row (7)." in page and "Empty cells (1) were filled" in page


def test_every_step_has_its_place_in_the_notation():
    assert notation.names().keys() == catalogue().keys()
    marks = [mark or catalogue()[name].symbol for name, (mark, _) in notation.names().items()]
    assert all(marks) and len(set(marks)) == len(marks)


def methods_of(study):
    return text_of(page_of(study.view(), study).partition('<section id="methods">')[2])


def test_the_methods_state_what_was_done(awkward):
    text = methods_of(awkward)
    for words in (
        "compared 24 pipelines",
        "natural logarithm of the target",
        "Of 60 spectra, 12 were held out",
        "5 random folds, repeated 2 times (seed 0)",
        "Savitzky-Golay denoising (SGD; Savitzky and Golay, 1964)",
        "Savitzky and Golay (1964). Smoothing and differentiation",
        f"with {awkward.view().ran[0]['settings']}",
        "On the held-out spectra, the RMSEP was",
        f"numpy {np.__version__}",
    ):
        assert words in text
    steps = {name: parameters for _, name, _, parameters in methods.steps(awkward.view())}
    assert steps["savgol"].startswith("window = 11; order = 2")
    assert steps["plsr"] == "components tuned over 1 to 20"


def test_the_methods_give_a_band_to_quantities_alone(awkward, classes):
    assert "weighted mean of at most 12 of the pipelines" in methods_of(awkward)
    assert "weighted median" in methods_of(awkward)
    assert "weighted median" not in methods_of(classes)


def test_the_methods_own_up_to_the_coarser_inner_folds_of_leave_one_out(run, spectra):
    text = methods_of(run(spectra, validation={"scheme": "loo"}))
    assert "leaving out one spectrum at a time" in text
    assert "without each of 10 blocks of folds" in text
