"""The page as a reader meets it, in headless Chromium. Skipped where none is installed."""

import os
import shutil
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from kaladont import Rules, explore, load

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 60_000  # milliseconds, for a busy machine
BLUE, VERMILION = "rgb(0, 114, 178)", "rgb(213, 94, 0)"

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Open HTML from a file, offline. It must make no request and raise no error while open."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("KALADONT_REQUIRE_BROWSER") else pytest.skip
        stop("needs Chromium")

    with sync_playwright() as playwright, ExitStack() as stack:
        browser = stack.enter_context(
            playwright.chromium.launch(executable_path=program, args=QUIET)
        )

        @contextmanager
        def open_page(html, width=1300):
            path = tmp_path_factory.mktemp("page") / "page.html"
            path.write_text(html, encoding="utf-8")
            with browser.new_page(viewport={"width": width, "height": 800}, offline=True) as page:
                page.set_default_timeout(PATIENCE)
                faults, requests = [], []
                page.on("pageerror", lambda error: faults.append(error))
                page.on("console", lambda line: line.type == "error" and faults.append(line.text))
                page.on("request", lambda request: requests.append(request.url))
                page.goto(path.as_uri())
                expect(page.locator("#status")).to_have_count(0)
                yield page
                assert faults == []
                assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]

        yield open_page


@pytest.fixture(scope="module")
def croatian(opened):
    with opened(explore("croatian-counts").html) as page:
        yield page


def point_at(page, mark, across=0.5, down=0.5):
    mark.evaluate("mark => mark.closest('.chart').scrollIntoView({block: 'center'})")
    box = mark.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=2)


def click(page):
    page.mouse.down()
    page.mouse.up()


def search(page, text):
    page.fill("#search", text)
    page.press("#search", "Enter")


def expect_story(page, key):
    expect(page.locator("#story h2")).to_have_text(f"“{key}”")


def layouts(page, view):
    return page.locator(f"#{view} .chart").evaluate_all("charts => charts.map(c => c.layout)")


def test_the_page_opens_on_the_finding_in_the_two_colours(croatian):
    assert croatian.inner_text("h1").startswith("Only 26,552 of the 159,836 words")
    bars = croatian.locator("#bars .point path")
    expect(bars.first).to_have_css("fill", BLUE)
    expect(bars.last).to_have_css("fill", VERMILION)
    expect(croatian.locator("#flow")).to_contain_text("in the chain, 16.6%")


def test_searching_tells_a_keys_story_and_marks_it_in_every_view(croatian):
    search(croatian, "NT")
    expect_story(croatian, "nt")
    assert "sink: it begins 0 words and ends 298. At most 1 of" in croatian.inner_text("#story")
    assert "nt" in layouts(croatian, "bars")[0]["yaxis"]["ticktext"]
    assert layouts(croatian, "degrees")[0]["annotations"][0]["text"] == "<b>nt</b>"
    (heatmap,) = layouts(croatian, "heatmap")
    row, column = (round(heatmap["shapes"][0][corner] + 0.5) for corner in ("y0", "x0"))
    assert heatmap["yaxis"]["ticktext"][row] + heatmap["xaxis"]["ticktext"][column] == "nt"

    search(croatian, "kn")
    expect(croatian.locator("#flow")).to_contain_text("“kn”")
    search(croatian, "§")
    expect(croatian.locator("#matches")).to_have_text("No key on this page matches.")


@pytest.mark.parametrize(
    ("view", "mark", "key", "named"),
    [
        ("bars", ".point path >> nth=1", "po", "begins 4,664, ends 44"),
        ("degrees", ".point >> nth=0", "ic", "begins 13, ends 14,202"),
        ("flow", ".sankey-node:has-text('“ne”') rect", "ne", "4,240 of 159,836 words"),
    ],
)
def test_pointing_names_a_key_and_clicking_tells_its_story(view, mark, key, named, croatian):
    search(croatian, "pr")
    croatian.locator(f"#{view} {mark}").wait_for()
    croatian.wait_for_timeout(700 if view == "flow" else 0)  # its bands glide into place
    point_at(croatian, croatian.locator(f"#{view} {mark}"))
    expect(croatian.locator(f"#{view} .hovertext")).to_contain_text(named)
    click(croatian)
    expect_story(croatian, key)


def test_a_cell_of_the_heatmap_is_its_key(croatian):
    (heatmap,) = layouts(croatian, "heatmap")
    columns, rows = heatmap["xaxis"]["ticktext"], heatmap["yaxis"]["ticktext"]
    place = (columns.index("v") + 0.5) / len(columns), (rows.index("o") + 0.5) / len(rows)
    point_at(croatian, croatian.locator("#heatmap .nsewdrag"), *place)
    expect(croatian.locator("#heatmap .hovertext")).to_contain_text("begins 171, ends 9,484")
    click(croatian)
    expect_story(croatian, "ov")


def test_the_keyboard_alone_reaches_neighbours_and_charts(croatian):
    search(croatian, "pr")
    for key in ("Tab", "Tab", "Enter"):  # the one match, then the main neighbour
        croatian.keyboard.press(key)
    expect_story(croatian, "no")
    expect(croatian.locator("#story")).to_be_focused()
    for _ in range(croatian.locator("#story button").count() + 1):
        croatian.keyboard.press("Tab")
    expect(croatian.locator("#bars .chart")).to_be_focused()
    croatian.keyboard.press("ArrowDown")
    expect_story(croatian, "ki")


def test_two_sources_share_their_scales_and_fit_a_phone(opened):
    with opened(explore("croatian-counts", ["čaša", "šapa", "prsa"]).html, width=360) as page:
        for view in ("bars", "degrees", "heatmap"):
            first, second = layouts(page, view)
            for axis in ("xaxis", "yaxis"):
                assert first[axis]["range"] == second[axis]["range"]
                assert first[axis].get("ticktext") == second[axis].get("ticktext")
        assert {"č", "z"} <= set(layouts(page, "heatmap")[0]["yaxis"]["ticktext"])

        page.locator("#joint button", has_text="ča").click()
        expect_story(page, "ča")
        expect(page.locator("#story h2")).to_be_in_viewport()
        assert "played: čaša" in page.inner_text("#story")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.keyboard.press("Escape")
        expect(page.locator("#story")).to_be_hidden()


def test_words_stay_text_also_in_a_notebooks_frame(opened):
    words = ["<b>x</script><i>", "<b>&lt;{{7*7}}$a$", '<i>"><img src=x>', "123%{x}456"]
    displayed = explore(load(words, Rules(overlap=3)))._repr_html_()
    with opened(f"<!doctype html><meta charset=utf-8>{displayed}") as notebook:
        page = notebook.frame_locator("iframe")
        expect(page.locator("#story h2")).to_have_text("“<b>”")
        expect(page.locator("#status")).to_have_count(0)
        assert all(word in page.locator("#story").inner_text() for word in words[:2])
        assert {"<b>", "$a$", "123"} <= set(page.locator("#bars .ytick").all_text_contents())
        expect(page.locator("#flow")).to_contain_text("“<i>”")
        assert page.locator("img, #story i").count() == 0
