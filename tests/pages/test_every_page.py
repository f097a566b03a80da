"""What a reader does with any page: reload, go back, filter, print, and use a narrow window."""

import pytest
from browser import printed, squeezed, visit

KINDS = "study", "explore", "check", "transfer", "authentic", "match", "trial", "unmix", "mr"
KINDS += "photos", "recordings", "scene"
PAPER = 703
"""The width of A4 within the margins, in pixels."""
SHOWN = """() => ({
  controls: [...document.querySelectorAll("input, select")].map(c => [c.value, c.checked]),
  text: document.querySelector("main").innerText,
  enlarged: document.querySelector("dialog").open,
})"""
STICKING_OUT = """(selector) => [...document.querySelectorAll(selector)]
  .filter(each => each.getBoundingClientRect().right > innerWidth + 1)
  .map(each => each.outerHTML.slice(0, 200))"""

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=KINDS)
def opened(request, made):
    with visit(made(request.param) / "report.html") as seen:
        yield seen


@pytest.fixture
def page(opened):
    """With every part unfolded."""
    page = opened.page
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(media="null")
    page.goto(page.url.partition("?")[0].partition("#")[0])
    if page.evaluate("all('details:not([open])').map(each => each.open = true).length"):
        page.wait_for_function("location.search.includes('toggled')")
    yield page
    assert opened.errors == opened.requests == []


def longest_table(page):
    tables = page.locator(".equipped:visible").all()
    return max(tables, key=lambda table: table.locator("tbody tr").count())


def search_for_last_row(table):
    """Gives the rows' texts before and after."""
    rows = table.locator("tbody tr")
    before = rows.all_text_contents()
    table.get_by_role("searchbox").fill(
        " ".join(rows.last.locator("td:not(.n)").all_text_contents())
    )
    return before, rows.all_text_contents()


def test_the_answer_is_on_the_first_screen(page):
    box = page.locator(".verdict:visible, .answer:visible, .cards:visible").first.bounding_box()
    assert box["y"] + box["height"] < 800


def test_reload_and_back_show_what_was_shown(page):
    table = longest_table(page)
    steps = [
        lambda: table.locator("th").last.click(),
        lambda: search_for_last_row(table),
        lambda: page.locator("select:visible").first.select_option(index=1),
        lambda: page.locator(".enlarge:visible").first.click(),
    ]
    if not page.locator("select:visible").count():
        del steps[2]
    history = []
    for step in steps:
        history.append(page.evaluate(SHOWN))
        step()
        assert page.evaluate(SHOWN) != history[-1] or "sort=" in page.url
    last = page.evaluate(SHOWN)
    assert last["enlarged"]
    page.reload()
    assert page.evaluate(SHOWN) == last
    for earlier in reversed(history):
        page.go_back()
        assert page.evaluate(SHOWN) == earlier


def test_a_filter_holds_on_paper_where_no_heading_ends_a_sheet(page):
    before, after = search_for_last_row(longest_table(page))
    assert before[-1] in after and len(after) < len(before)
    sheets = printed(page)
    assert squeezed(f"{len(after)} of {len(before)} rows match") in squeezed("".join(sheets))
    headings = {*map(squeezed, page.locator(":is(h2, h3, summary):visible").all_inner_texts())}
    assert not headings & {squeezed(sheet.strip().splitlines()[-1]) for sheet in sheets}


def test_no_column_runs_off_the_paper(page):
    for box in page.get_by_label("All columns").filter(visible=True).all():
        box.check()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.set_viewport_size({"width": PAPER, "height": 800})
    page.emulate_media(media="print")
    assert page.evaluate(STICKING_OUT, "main *:not(svg *)") == []


def test_a_narrow_window_holds_everything_and_figures_enlarge(page):
    page.set_viewport_size({"width": 500, "height": 800})
    assert page.evaluate(STICKING_OUT, "nav select, main *:not(.scroll *, svg *)") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 500
    page.locator(".enlarge:visible").first.click()
    image = page.locator("dialog img")
    assert image.bounding_box()["width"] >= int(image.get_attribute("width"))
