"""The page as a reader meets it, in headless Chromium. Skipped where none is installed."""

import os
import re
import shutil
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import product

import pytest
from playwright.sync_api import expect, sync_playwright

from kaladont import Rules, explain, explore, load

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
    """Open HTML from a file, offline. It must make no request and raise no error while open.

    A new tab is slow to start, so one that is finished with is used again.
    """
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("KALADONT_REQUIRE_BROWSER") else pytest.skip
        stop("needs Chromium")

    with sync_playwright() as playwright, ExitStack() as stack:
        browser = stack.enter_context(
            playwright.chromium.launch(executable_path=program, args=QUIET)
        )

        context = stack.enter_context(browser.new_context(offline=True, has_touch=True))
        context.set_default_timeout(PATIENCE)
        spare = []

        def new_tab():
            page, faults, requests = context.new_page(), [], []
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: line.type == "error" and faults.append(line.text))
            page.on("request", lambda request: requests.append(request.url))
            return page, faults, requests

        @contextmanager
        def open_page(html, width=1280, height=800):
            path = tmp_path_factory.mktemp("page") / "page.html"
            path.write_text(html, encoding="utf-8")
            page, faults, requests = spare.pop() if spare else new_tab()
            page.bring_to_front()
            page.set_viewport_size({"width": width, "height": height})
            page.goto(path.as_uri())
            expect(page.locator("#status")).to_have_count(0)
            yield page
            assert faults == []
            assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
            requests.clear()
            spare.append((page, faults, requests))

        yield open_page


@pytest.fixture(scope="module")
def shared_pages(opened):
    """Open the page of some sources once, and give it the size that each test asks for."""
    with ExitStack() as stack:
        open_once = cache(lambda *sources: stack.enter_context(opened(explore(*sources).html)))

        def sized(*sources, width=1280, height=800):
            page = open_once(*sources)
            page.bring_to_front()  # a tab behind another draws one frame a second
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("new Promise(requestAnimationFrame)")  # by then it is drawn again
            return page

        yield sized


@pytest.fixture
def croatian(shared_pages):
    return shared_pages("croatian-counts")


def search(page, text):
    page.fill("#search", text)
    page.press("#search", "Enter")


def mark(page, view, key):
    return page.locator(f'#{view} [data-tip^="“{key}”"]').last


def expect_story(page, key):
    expect(page.locator("#story h2")).to_have_text(f"“{key}”")


def is_uncovered(locator):
    """Say whether the middle of an element is in the window, with nothing else on top of it."""
    return locator.evaluate("""target => {
        const box = target.getBoundingClientRect();
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
        return target.contains(document.elementFromPoint(x, y));
    }""")


def contrast_on_panel(colour):
    """Return WCAG's ratio against #f7f7f7, the darkest ground of any coloured text."""

    def luminance(*rgb):
        linear = [c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in rgb]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    ink = luminance(*map(int, re.findall(r"\d+", colour)))
    return (luminance(247, 247, 247) + 0.05) / (ink + 0.05)


def test_the_page_opens_on_the_finding_in_the_two_colours(croatian):
    assert croatian.inner_text("h1").startswith("Only 26,552 of the 159,836 words")
    expect(mark(croatian, "bars", "pr").locator("rect").last).to_have_css("fill", BLUE)
    expect(mark(croatian, "bars", "ic").locator("rect").last).to_have_css("fill", VERMILION)
    expect(croatian.locator("#flow")).to_contain_text("in the chain16.6%")


def test_a_dead_ending_is_called_one_and_a_search_marks_its_key_in_the_views(croatian):
    search(croatian, "NT")
    expect_story(croatian, "nt")
    story = croatian.inner_text("#story")
    assert "sink: it begins 0 words and ends 298" in story
    assert "dead ending: no word can follow it, so a word into it ends the game" in story
    for view in ("bars", "degrees"):
        expect(croatian.locator(f"#{view} [aria-current]")).to_contain_text("nt")
    frame = croatian.locator("#heatmap [aria-current]")
    cell = mark(croatian, "heatmap", "nt").locator("rect")
    assert [frame.get_attribute(at) for at in "xy"] == [cell.get_attribute(at) for at in "xy"]

    search(croatian, "kn")
    expect(croatian.locator("#flow [aria-current]")).to_have_text("“kn”")
    assert "dead ending" not in croatian.inner_text("#story")


def test_a_key_that_the_list_lacks_is_told_so_in_place_of_the_last_story(croatian):
    search(croatian, "pr")
    croatian.fill("#search", "qq")
    expect(croatian.locator("#story")).to_have_text("“qq”No word begins or ends so.")
    expect(croatian.locator(".chart g[aria-current]")).to_have_count(0)


@pytest.mark.parametrize(
    ("words", "rules", "typed", "keys"),
    [
        (["학교", "하늘", "교실"], "kkeutmal", "학교", ["학", "교"]),
        (["école", "echo", "parlé"], "kaladont", "École", ["éc", "le"]),
        (["ルビー", "びわ", "いす"], "shiritori", "ルビー", ["る", "び"]),
        (["kralj", "ljubav", "kraj"], "croatian", "kralj", ["kr", "alj"]),
    ],
)
def test_a_whole_word_gives_its_own_two_keys(words, rules, typed, keys, opened):
    with opened(explore(load(words, Rules(rules))).html) as page:
        search(page, typed)
        expect(page.locator("#matches button")).to_have_text(keys)
        expect_story(page, keys[0])


@pytest.mark.parametrize(
    ("view", "key", "named"),
    [
        ("bars", "po", "begins 4,664, ends 44"),
        ("degrees", "ic", "begins 13, ends 14,202"),
        ("heatmap", "ov", "begins 171, ends 9,484"),
        ("flow", "ne", "4,240 of 159,836 words"),
    ],
)
def test_pointing_names_a_key_and_clicking_tells_its_story(view, key, named, croatian):
    search(croatian, "pr")
    mark(croatian, view, key).hover()
    expect(croatian.locator("#tip")).to_contain_text(named)
    mark(croatian, view, key).click()
    expect_story(croatian, key)


def test_on_a_phone_a_tapped_bar_and_the_search_stay_in_view(shared_pages):
    page = shared_pages("croatian-counts", width=375, height=667)
    for key in ("ic", "pr", "ac"):
        page.keyboard.press("Escape")
        expect(page.locator("#story")).to_be_hidden()
        bar = mark(page, "bars", key)
        bar.evaluate("bar => scrollBy(0, bar.getBoundingClientRect().bottom - innerHeight + 9)")
        box = bar.bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect_story(page, key)
        assert all(map(is_uncovered, [bar, page.locator("#search"), page.locator("#story h2")]))


@pytest.mark.parametrize("width", [1280, 360])
def test_two_sources_share_their_axes_and_their_difference_is_in_view(width, shared_pages):
    page = shared_pages("croatian-counts", ("čaša", "šapa", "prsa"), width=width)
    first, second = (
        chart.locator("svg > text").all_text_contents()
        for chart in page.locator("#heatmap .chart").all()
    )
    assert first == second
    assert {"č", "z"} <= set(first)

    column = page.locator("#joint th", has_text="difference")
    column.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    box, section = column.bounding_box(), page.locator("#joint").bounding_box()
    assert box["x"] + box["width"] <= section["x"] + section["width"]
    assert is_uncovered(column)
    assert page.evaluate("document.documentElement.scrollWidth") == width

    page.locator("#joint button", has_text="ča").click()
    expect_story(page, "ča")
    assert "played: čaša" in page.inner_text("#story")


@pytest.mark.parametrize("width", [1280, 375])
def test_each_story_starts_at_its_top(width, shared_pages):
    page = shared_pages("croatian-counts", width=width, height=400)
    search(page, "pr")
    page.locator("#story button").last.scroll_into_view_if_needed()
    assert not is_uncovered(page.locator("#story h2"))
    page.locator("#story button").last.click()
    expect_story(page, "np")
    assert is_uncovered(page.locator("#story h2"))


def test_the_keyboard_alone_reaches_neighbours_and_charts(croatian):
    search(croatian, "pr")
    croatian.locator("#story button").first.press("Enter")
    expect_story(croatian, "no")
    expect(croatian.locator("#story")).to_be_focused()
    for _ in range(croatian.locator("#story button").count() + 1):
        croatian.keyboard.press("Tab")
    expect(croatian.locator("#bars .chart")).to_be_focused()
    croatian.keyboard.press("ArrowDown")
    expect_story(croatian, "ki")


def test_arrow_keys_move_one_cell_of_the_heatmap_also_across_empty_ones(croatian):
    search(croatian, "pa")
    steps = "Up oa", "Right ob", "Down pb", "Down qb", "Down rb", "Left ra", "Left r-", "Left r-"
    for arrow, key in map(str.split, steps):
        croatian.locator("#heatmap .chart").press(f"Arrow{arrow}")
        expect_story(croatian, key)


def test_a_list_that_is_cut_says_how_many_more_there_are(opened):
    words = [f"ka-{a}{b}" for a, b in product("abcde", repeat=2)]
    with opened(explore(words).html) as page:
        story = page.inner_text("#story")
        assert re.search(r"lead to:.* and 20 more\n", story)
        assert re.search(r"left out:.* and 21 more\n", story)
        expect(page.locator("#bars")).to_contain_text("13 more keys not shown")
    with opened(explore([(f"n{number}", "end") for number in range(30)]).html) as page:
        search(page, "n")
        expect(page.locator("#matches")).to_contain_text("and 19 more")


@pytest.mark.parametrize("rules", ["kkeutmal", "kaladont"])
def test_the_heatmap_of_a_korean_list_is_full_of_named_keys(rules, opened):
    syllables = [chr(ord("가") + 28 * at) for at in range(300)]
    words = [
        syllables[at % 300] + syllables[at * at % 293] + syllables[at % 7] for at in range(900)
    ]
    with opened(explore(load(words, Rules(rules))).html) as page:
        tiles = page.locator("#heatmap g[data-key]")
        assert tiles.count() >= 130
        assert tiles.locator("rect").count() == tiles.locator("text").count() == tiles.count()
        tiles.last.click()
        expect_story(page, tiles.last.text_content())


def test_stretches_of_the_chain_are_shown(opened):
    words = [f"{a}{a}{b}{b}" for a, b in zip("abcdefghijkl", "bcdefghijklm", strict=True)]
    with opened(explore(words).html) as page:
        ends = " → ".join([*words[:5], "2 more", *words[7:]])
        expect(page.locator("header")).to_contain_text(f"The longest chain: {ends}")
        search(page, "ff")
        expect(page.locator("#story")).to_contain_text(f"4 to 8 of 12: {' → '.join(words[3:8])}")


def test_coloured_text_meets_wcag_aa(croatian):
    search(croatian, "ic")
    texts = croatian.locator("b, .note, footer")
    colours = set(texts.evaluate_all("all => all.map(text => getComputedStyle(text).color)"))
    assert len(colours) == 3  # grey, blue and orange
    assert min(map(contrast_on_panel, colours)) >= 4.5


HOSTILE = ["<b>x</script><i>", "<b>&lt;{{7*7}}$a$", '<i>"><img src=x>', "123%{x}456"]


def test_words_stay_text_also_in_a_notebooks_frame(opened):
    displayed = explore(load(HOSTILE, Rules(overlap=3)))._repr_html_()
    with opened(f"<!doctype html><meta charset=utf-8>{displayed}") as notebook:
        page = notebook.frame_locator("iframe")
        expect(page.locator("#story h2")).to_have_text("“<b>”")
        assert all(word in page.locator("#story").inner_text() for word in HOSTILE[:2])
        assert {"<b>", "$a$", "123"} <= set(page.locator("#bars text").all_text_contents())
        expect(page.locator("#flow")).to_contain_text("“<i>”")
        assert page.locator("img, #story i").count() == 0


def test_an_explanation_is_a_waterfall_that_fits_a_phone_and_keeps_words_as_text(opened):
    with opened(explain(load(HOSTILE, Rules(overlap=3))).page().html, 375, 667) as page:
        expect(page.locator("#waterfall")).to_contain_text(f"Outside it: {HOSTILE[3]}")
        expect(page.locator("#extremes")).to_contain_text("<b>")
        whole, component = page.locator("#waterfall .bar span:first-child").all()[:2]
        share = component.bounding_box()["width"] / whole.bounding_box()["width"]
        assert share == pytest.approx(3 / 4, abs=0.01)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
