"""Makes the README's picture from the real app: `python -m docs.picture`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tests.browser.harness import launch_chromium, serve, visit
from tests.browser.stages import chart_point

SCREENS = (
    "/?example=shortest-path",
    "/learn?example=shortest-path",
    "/learn?example=cliff-walk&slide=1",
    "/?example=car-rental",
)


def frame(page: Page, milliseconds: int) -> tuple[Image.Image, int]:
    page.wait_for_timeout(150 if milliseconds < 1000 else 1500)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB"), milliseconds


def main() -> None:
    with serve() as address, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        visit(page, f"{address}/discount?example=hungry-thirsty")
        frames = [frame(page, 2500)]
        page.mouse.move(*chart_point(page, 0.9))
        page.mouse.down()
        for hundredths in (85, 80, 75, 70, 65, 60, 55, 50):
            page.mouse.move(*chart_point(page, hundredths / 100))
            frames.append(frame(page, 1500 if hundredths == 50 else 250))
        page.mouse.up()
        for screen in SCREENS:
            visit(page, address + screen)
            frames.append(frame(page, 3000))
    (first, *others), durations = zip(*frames, strict=True)
    path = Path(__file__).with_name("picture.png")
    first.save(path, save_all=True, append_images=others, duration=list(durations), optimize=True)


if __name__ == "__main__":
    main()
