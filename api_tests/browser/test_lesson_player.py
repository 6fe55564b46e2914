from playwright.sync_api import expect

from approxlab.lessons import lessons
from playground import settle, visit

OVERFLOW = "(each) => Math.max(each.scrollHeight - each.clientHeight, each.scrollWidth - each.clientWidth)"


def test_a_clicker_walks_every_step_and_each_fits_the_projector(page):
    visit(page, "#v=1&lesson=theorem&step=1")
    page.keyboard.press("p")
    crowded, links = [], set()
    for lesson in lessons().lessons:
        for step in lesson.steps:
            expect(page.locator("#step-title")).to_have_text(step.title)
            expect(page.locator("#step-text [data-path]", has_text="…")).to_have_count(0)
            assert "∞" not in "".join(page.locator("#step-text [data-path]").all_inner_texts())
            expect(page.locator("#banner")).to_be_hidden()
            crowded += [(lesson.name, step.title)] * (page.locator("#lesson-body").evaluate(OVERFLOW) > 1)
            links.add(page.url)
            page.keyboard.press("PageDown")
    assert crowded == []
    assert len(links) == sum(len(lesson.steps) for lesson in lessons().lessons)
    expect(page.locator("#lesson")).to_be_hidden()


def test_a_reader_predicts_wanders_gets_back_and_meets_the_challenge(page):
    visit(page)
    page.click("#open-lessons")
    page.get_by_role("button", name="1. The theorem").click()
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="About half as large").click()
    expect(page.locator("#feedback")).to_have_text("Not quite. The answer: About a quarter as large.")
    page.fill("#count", "3")
    page.click("#restore")
    expect(page.locator("#count")).to_have_value("16")
    visit(page, "#v=1&lesson=theorem&step=6")
    expect(page.locator("#goal")).to_have_text("Not met yet.")
    page.fill("#count", "2")
    page.select_option("#activation", "gaussian")
    expect(page.locator("#goal")).to_have_text("Challenge met.")


def test_products_of_exponentials_multiply_the_width_and_relus_are_refused(page):
    visit(page, "#v=1&lesson=exponentials&step=1")
    page.get_by_label("Point x′").fill("-0.3")
    expect(page.locator("#caption")).to_contain_text("h(x) = 2.7183")
    page.get_by_role("button", name="Multiply by q").click()
    expect(page.locator("#caption")).to_contain_text("q·q is a network of 4 nodes")
    page.select_option("#family", "relu")
    settle(page)
    page.get_by_role("button", name="Multiply by q").click()
    expect(page.locator("#banner")).to_contain_text("cannot be made exactly")
