"""The parts that all pages share, on a page made of nothing else."""

import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from browser import printed, squeezed, visit
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from pretreat.reporting import page as pages
from pretreat.reporting import style, tooltips

SCORES = 0.9 + np.random.default_rng(0).permutation(180) * 1e-6
"""They all round to 0.900."""
POINTS = {"<b>a</b>": (2021.25, 0.02), "b": (2021.5, 30.0), "c": (2022.0, 1.0)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    with style.drawing():
        figure, (_, axes) = style.new(style.DOUBLE, 2, 1, 2)
        axes.scatter(*np.transpose([*POINTS.values()]), c=style.PALETTE[:3], s=40)
        style.logarithmic(axes, "y")
        axes.set(xlabel="Year", ylabel="Q")
        axes.invert_xaxis()
        tooltips.attach(axes, [*POINTS.values(), (np.nan, 1)], [*POINTS, "lost"])
        picture = style.save(figure, folder, "points", {"x": [1]}, "Points.")
    template = Path(__file__).with_name("kit.html")
    pages.write(template, folder, picture=picture, scores=[None, *SCORES[1:]])
    return folder


@pytest.fixture(scope="module")
def opened(folder):
    with visit(folder / "report.html") as seen:
        yield seen


def rows(page):
    return [int(text[3:]) for text in page.locator("td:first-child").all_text_contents()]


def test_a_point_tells_its_name_where_it_is_drawn(page, folder):
    pixels = imread(folder / "figures/points.png")[..., :3]
    box = page.locator("main img").bounding_box()
    for (name, (year, q)), colour in zip(POINTS.items(), style.PALETTE, strict=False):
        painted = np.argwhere(abs(pixels - to_rgb(colour)).max(axis=-1) < 0.01)
        down, across = painted.mean(axis=0) / pixels.shape[:2]
        place = box["x"] + across * box["width"], box["y"] + down * box["height"]
        page.mouse.move(*place)
        assert page.inner_text(".tooltip") == f"{name}\nYear: {year:g}\nQ: {q:g}"
        ring = page.locator(".spot").bounding_box()
        assert (ring["x"] + 6.5, ring["y"] + 6.5) == pytest.approx(place, abs=1.5)


def test_sorting_is_on_true_values_with_the_best_first_and_from_the_top(page):
    page.evaluate("document.querySelector('.table .scroll').scrollTop = 900")
    rising = (1 + np.argsort(SCORES[1:])).tolist()
    for order in rising[::-1], rising:
        page.get_by_role("button", name="R²").click()
        assert rows(page) == [*order, 0]
    assert page.evaluate("document.querySelector('.table .scroll').scrollTop") == 0


def test_links_reload_and_back_agree_with_the_controls(page):
    home = page.url
    page.goto(f"{home}?target=a%26b+c&board.find=none/17/own")
    assert page.inner_text("[data-pane]:visible") == "All about the other." and rows(page) == [17]
    page.select_option("#target", "fat")
    page.get_by_label("model").select_option("pls")
    page.reload()
    assert (page.input_value("#target"), rows(page)) == ("fat", [])
    page.go_back()
    page.go_back()
    assert (page.input_value("#target"), rows(page)) == ("a&b c", [17])
    assert page.get_by_label("model").input_value() == ""
    page.goto(f"{home}?target=gone&board.model=gone&board.sort=9-up&figure=gone")
    assert page.inner_text("[data-pane]:visible") == "All about fat." and len(rows(page)) == 180


def test_paper_has_the_rows_that_match_and_says_what_it_lacks(page):
    def on_paper():
        text = squeezed("".join(printed(page)))
        return text, [int(found) for found in re.findall(r"row(\d{3})", text)]

    page.get_by_label("model").select_option("pls")
    text, found = on_paper()
    assert found == rows(page)[:100]
    for words in "120 of 180 rows match: Model = pls", "first 100 of 120", "Not printed: a&b c":
        assert squeezed(words) in text
    assert "Allaboutfat" in text and "theother" not in text
    page.get_by_label("Print every row").check()
    text, found = on_paper()
    assert found == rows(page)
    assert text.count("IdModel") > 1, "the heading is on every sheet"


@given(
    st.lists(st.text("ab…[1] ", max_size=3), max_size=12), st.integers(0, 30), st.integers(0, 30)
)
def test_shortened_names_differ_where_the_names_do(middles, before, after):
    names = ["x" * before + middle + "y" * after for middle in middles]
    labels = style.distinct(names)
    assert len({*labels}) == len({*names}) == len({*zip(names, labels, strict=True)})
    assert all(len(label) <= 21 for label in labels)


def test_shortened_names_keep_the_part_that_differs():
    names = [f"Extra virgin olive oil from {land}, first pressing" for land in ("Spain", "Italy")]
    spain, italy = style.distinct(names)
    assert "Spain" in spain and "Italy" in italy


def test_a_letter_that_the_usual_font_lacks_is_drawn_from_another():
    """Matplotlib's own STIX font has this letter of Japanese, so every machine does."""
    with style.drawing():
        figure, axes = style.new(2, 1)
        axes.set_xticks([0.5], ["a の"])
        style.fix_layout(figure)
        warnings.simplefilter("error")
        figure.canvas.draw()
    assert len(axes.get_xticklabels()[0].get_fontfamily()) == 2


def test_the_labels_of_a_log_axis_are_short():
    with style.drawing():
        axes = style.new(style.SINGLE, 2)[1]
        axes.plot([1, 1e5], [0, 1])
        style.logarithmic(axes, "x")
        labels = [*map(axes.xaxis.get_major_formatter(), [1e-4, 0.01, 0.125, 1000, 1e4, 2.5e5])]
    assert labels == ["1e-4", "0.01", "0.125", "1000", "1e4", "2.5e5"]
