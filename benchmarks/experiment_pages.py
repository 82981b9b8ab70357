"""The textbook's experiments through the page, in Chromium, with nothing of them in the server's cache."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Page, sync_playwright

from benchmarks.page_speed import CLOCK, elapsed, loaded
from benchmarks.timing import duration, print_table
from mdpcore import examples
from tests.browser.harness import launch_chromium, press, serve, settle, type_into

REPEATS = 3


def answered(page: Page) -> float:
    settle(page)
    return elapsed(page).final


def rows(page: Page, app: str) -> Iterator[list[str]]:
    for name in examples.names():
        project = examples.project(name)
        if not project.views.learn.experimenting:
            continue
        loaded(page, f"{app}/learn?example=shortest-path")
        page.get_by_role("combobox", name="Model").click()
        page.keyboard.type(project.name)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Budget").wait_for()
        opened, seeds = answered(page), []
        press(page, "Budget")
        for seed in range(1, REPEATS + 1):
            type_into(page, "Seed", str(seed))
            seeds.append(answered(page))
        address = f"{app}/learn?example={name}"
        fresh = [loaded(page, f"{address}&seed={100 + seed}").final for seed in range(REPEATS)]
        cached = [loaded(page, address).final for _ in range(REPEATS)]
        medians = map(statistics.median, ([opened], seeds, fresh, cached))
        yield [name, f"{project.views.experiment.runs:,}", *map(duration, medians)]


def main() -> None:
    with serve("--logger.hideWelcomeMessage=true") as app, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script(CLOCK)
        header = [
            "Example",
            "Runs",
            "From the model menu",
            "A new seed",
            "From its address",
            "The same, cached",
        ]
        print_table("To the painted experiment", header, rows(page, app))


if __name__ == "__main__":
    main()
