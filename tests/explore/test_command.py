"""Explorations as users start them, and the page in a browser."""

import html
import re
import shlex
import string
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from browser import visit
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA
from support import ROOT, make_spectra, shared, spectra_table

import pretreat
from pretreat.analyses import analysis_for
from pretreat.analyses.explore import jobs
from pretreat.reporting import style
from pretreat.runtime.config import request_for

pytestmark = pytest.mark.slow

HOSTILE = ["<b>x</b>", "</script><img src=x>", "$a_{$ &amp; %{x}", "007"]


def python(*words, cwd):
    command = [sys.executable, "-m", *map(str, words)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def plan_of(folder, frame, data=None, **options):
    frame.to_csv(folder / "data.csv", index=False)
    request = request_for(folder / "data.csv", (data or {}) | options)
    return analysis_for("explore").plan(request, folder / "out")


def explored(plan, into):
    paths = [str(into.parent / name) for name in ("dataset", "matrix.npy")]
    plan.data.save(*paths)
    jobs.explore(*paths, str(into), plan.recorded)


@pytest.fixture
def spectra():
    x, axis, y = make_spectra(30, 60)
    return spectra_table(x, axis, y=y)


@pytest.fixture
def drawn(monkeypatch):
    """The figures of a job by name, laid out but not written."""
    figures = {}

    def keep(figure, folder, name, numbers, caption):
        assert len({len(column) for column in numbers.values()}) == 1
        figures[name] = figure
        return style.Picture(name, caption, "", 1, 1)

    monkeypatch.setattr(style, "save", keep)
    return figures


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A table with gaps, a category and awkward text, explored from the command line."""
    folder, rng = tmp_path_factory.mktemp("mixed"), np.random.default_rng(0)
    x = rng.normal(size=(40, 2)) @ rng.normal(size=(2, 5)) + rng.normal(0, 0.3, (40, 5))
    x[rng.random(x.shape) < 0.05] = np.nan
    frame = pd.DataFrame(x, columns=["a", "$b_{$", "<i>c</i>", "d", "e"])
    frame.insert(0, "id", HOSTILE + [f"s{row}" for row in range(36)])
    frame["kind"], frame["site"] = ["<u>p</u>", "q"] * 20, list("klmk") * 10
    frame.to_csv(folder / "data.csv", index=False)
    done = python("pretreat", "explore", "data.csv", "--target", "kind", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "autoscaled" in done.stdout
    return folder / "exploration"


def test_the_files_and_their_columns(mixed):
    for name, start in {
        "variance": "component,eigenvalue,explained,cumulative,press",
        "scores": "id,PC1,PC2",
        "loadings": "variable,PC1,PC2",
        "redundant": "variable,repeats,r\n",
        "reasons": "id,flag,reason",
        "diagnostics": "id,t2,t2_limit,q,q_limit",
    }.items():
        assert (mixed / f"{name}.csv").read_text().startswith(start)
    assert pd.read_csv(mixed / "scores.csv").id[:4].tolist() == HOSTILE
    assert {path.suffix for path in mixed.glob("figures/biplot.*")} == {".svg", ".png", ".csv"}


def test_the_recorded_study_finds_nothing_to_do(mixed):
    before = (mixed / "report.html").stat().st_mtime_ns
    assert python("pretreat", "explore", mixed / "study.yaml", cwd=mixed.parent).returncode == 0
    assert (mixed / "report.html").stat().st_mtime_ns == before


@pytest.fixture(scope="module")
def opened(mixed):
    with visit(mixed / "report.html", height=1000) as seen:
        yield seen


def centres(page):
    """(m, 2) where the points are on the screen."""
    return np.array(
        page.eval_on_selector_all(
            ".point", "all => all.map(p => p.getScreenCTM()).map(m => [m.e, m.f])"
        )
    )


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def test_the_plot_changes_axes_and_colours_and_keeps_text_as_text(mixed, page):
    scores = pd.read_csv(mixed / "scores.csv")
    assert page.locator(".entry text").all_text_contents() == ["<u>p</u>", "q"]
    page.select_option("[name=across]", index=2)
    page.select_option("[name=up]", index=0)
    assert page.text_content(".title").startswith("PC3")
    ellipse = page.locator("ellipse").bounding_box()
    half = np.array([ellipse["width"], ellipse["height"]]) / 2
    in_radii = (centres(page) - half - [ellipse["x"], ellipse["y"]]) / half * [1, -1]
    shown = scores[["PC3", "PC1"]]
    radii = np.sqrt((shown**2).sum() * 39 / 40 * stats.beta.ppf(0.95, 1, 37 / 2))
    assert_allclose(in_radii, shown / radii, atol=0.02)

    page.mouse.move(*centres(page)[0])
    name, kind, *values = page.inner_text("[name=tooltip]").replace("−", "-").splitlines()
    assert (name, kind) == ("<b>x</b>", "kind: <u>p</u>")
    assert_allclose([float(line.split(": ")[1]) for line in values], shown.iloc[0], rtol=1e-5)

    page.select_option("[name=colour]", label="<i>c</i>")
    assert page.text_content(".key text") == "<i>c</i>"
    page.check("[name=named]")
    assert set(HOSTILE) <= set(page.locator(".id").all_text_contents())
    page.select_option("[name=across]", label="MDS 1")
    assert page.locator("ellipse").count() == 0
    assert len(centres(page)) == 40


def test_hidden_classes_and_zoom_outlast_a_change_of_colour_or_ids(page):
    whole = centres(page)
    page.locator(".entry text").first.click()
    assert_allclose(centres(page), whole[1::2])
    low, high = np.quantile(whole, [0.2, 0.8], axis=0).round()
    drag(page, low, high)
    zoomed = centres(page)
    assert 0 < len(zoomed) == ((whole[1::2] > low) & (whole[1::2] < high)).all(axis=1).sum() < 20
    page.select_option("[name=colour]", label="site")
    page.check("[name=named]")
    assert_allclose(centres(page), zoomed)
    page.reload()
    assert_allclose(centres(page), zoomed, atol=1e-6)
    said = f"Hidden: kind = <u>p</u>. Zoomed in on {len(zoomed)} of 40 points."
    assert page.inner_text("[name=omitted]") == said
    page.click("[name=restore]")
    assert_allclose(centres(page), whole)


def test_panning_moves_every_point_and_a_double_click_brings_them_back(page):
    whole = centres(page)
    page.select_option("[name=drag]", "pan")
    drag(page, (500, 600), (510, 595))
    assert_allclose(centres(page) - whole, [[10, -5]] * 40, atol=0.01)
    page.mouse.dblclick(500, 600)
    assert_allclose(centres(page), whole)


def test_the_saved_picture_has_the_classes_in_their_colours(page):
    with page.expect_download() as saved:
        page.click("[name=save]")
    pixels = imread(saved.value.path(), "png")[..., :3]
    for colour in style.PALETTE[:2]:
        assert (abs(pixels - to_rgb(colour)).max(axis=-1) < 0.16).sum() > 20 * 200


@pytest.mark.parametrize("width", [380, 1280])
def test_the_page_never_scrolls_sideways(page, width):
    page.set_viewport_size({"width": width, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_api_applies_the_chain_and_the_exclusions(tmp_path, spectra):
    found = pretreat.explore(
        spectra, out=tmp_path, components=3, pretreatment=["log", "msc"], exclude=["s0"]
    )
    x = np.log10(spectra.iloc[1:, 2:].to_numpy())
    slope, offset = np.polyfit(x.mean(axis=0), x.T, 1)
    expected = PCA(3).fit_transform((x - offset[:, None]) / slope[:, None])
    assert_allclose(found["scores"].set_index("id"), expected, atol=1e-8)
    assert len(found["variance"]) == 28


def test_the_advised_command_leaves_the_outlier_out_of_the_same_page(tmp_path, spectra):
    spectra.iloc[7, 2:] *= 5
    pretreat.explore(spectra, out=tmp_path, exclude=["s0"], cores=1)
    page = tmp_path / "report.html"
    command = re.search('id="exclusion">(.*?)<', page.read_text("utf-8"))[1]
    done = python(*shlex.split(html.unescape(command)), "--cores", "1", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert {*spectra.id} - {*pd.read_csv(tmp_path / "scores.csv").id} == {"s0", "s7"}
    assert "28 spectra" in page.read_text("utf-8")
    assert not (tmp_path / "exploration").exists()


def test_the_page_of_20000_rows_with_long_ids_is_under_two_and_a_half_megabytes(tmp_path):
    x = np.random.default_rng(0).normal(size=(20_000, 26)).round(6)
    frame = pd.DataFrame(x, columns=[*string.ascii_lowercase])
    frame.insert(0, "id", [f"{'δ' * 60} {row} {'μ' * 60}" for row in range(len(x))])
    explored(plan_of(tmp_path, frame, {"replicates": "independent"}), tmp_path / "made")
    assert (tmp_path / "made" / "report.html").stat().st_size < 2_500_000
    assert len(pd.read_csv(tmp_path / "made" / "scores.csv")) == 20_000


def test_plain_snakemake_explores_when_asked(tmp_path, spectra):
    spectra.to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "s.yaml").write_text("data: {path: data.csv}\nexplore: {components: 2}\n")
    arguments = "-n", "-c1", "--configfile", "s.yaml", "--config", "command=explore"
    done = python("snakemake", "-s", ROOT / "Snakefile", *arguments, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "rule explore" in done.stdout and "exploration/variance.csv" in done.stdout
    assert "rule evaluate" not in done.stdout


def test_each_digest_follows_its_own_section_only(tmp_path, spectra):
    spectra.to_csv(tmp_path / "data.csv", index=False)
    plain = {"data": {"path": str(tmp_path / "data.csv"), "target": "y"}}
    studies = [plain, plain | {"explore": {"alpha": 0.01}}, plain | {"grid": {"model": "pcr"}}]
    run, looked = (
        [analysis_for(command).plan(request_for(s, {}), tmp_path).identity for s in studies]
        for command in ("run", "explore")
    )
    assert run[0] == run[1] != run[2]
    assert looked[0] == looked[2] != looked[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": "unit"}, "explore.scale.*pareto"),
        ({"components": 0}, "explore.components"),
        ({"components": 30}, "at most 29"),
        ({"alpha": 5}, "explore.alpha"),
        ({"pretreatment": "savgoll"}, "Did you mean 'savgol'"),
        ({"pretreatment": "savgol: {window: [5, 7]}"}, "one chain"),
        ({"pretreatment": "savgol: {window: 8}"}, "savgol"),
        ({"pretreatment": "savgol: {"}, "Write it as"),
        ({"pretreatment": "pca"}, "denoise and transform steps"),
        ({"pretreatment": "log, log"}, "for id s0, log needs values above 0.*data.exclude"),
    ],
)
def test_mistakes_are_refused_before_any_work(tmp_path, spectra, options, message):
    with pytest.raises(pretreat.UserError, match=message):
        plan_of(tmp_path, spectra, **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "columns",
    [
        {"a": [1.5, 2.5, 4.5]},
        {"a": [1.5, 2.5, 4.5, 3.5], "b": [3.0, 5.0, 9.0, 7.0], "c": [7.5] * 4},
        {
            "a": [1.5, None, 4.5, 1.5, None, 2],
            "b": [None, 2.5, None, 3, None, 1],
            "c": list("xyxyxx"),
        },
    ],
    ids=["one column", "rank one", "mostly gaps"],
)
def test_degenerate_tables_get_a_page(tmp_path, drawn, columns):
    frame = pd.DataFrame(columns).rename(index="s{}".format).reset_index(names="id")
    explored(plan_of(tmp_path, frame), tmp_path / "made")
    assert np.isfinite(pd.read_csv(tmp_path / "made" / "diagnostics.csv")[["t2", "q"]]).all(
        axis=None
    )
    assert (tmp_path / "made" / "report.html").exists()


def test_every_label_of_the_protein_biplot_is_there_and_clear(tmp_path, drawn):
    frame = pd.read_csv(shared("data/tables/protein_europe.csv"))
    explored(plan_of(tmp_path, frame), tmp_path / "made")
    texts = [text for text in drawn["biplot"].axes[0].texts if text.get_text()]
    assert {text.get_text() for text in texts} == {*frame.Country, *frame.columns[1:]}
    boxes = [text.get_window_extent() for text in texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
