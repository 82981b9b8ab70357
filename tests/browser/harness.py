"""Starting the app and a browser, and the steps that many browser tests share."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
# Streamlit also rests for a moment between the run that gives a partial picture and the next.
AT_REST = "[data-test-script-state=notRunning]:not(:has(h1[aria-busy=true], .mdp-partial))"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_up(address):
    for _ in range(3000):
        with suppress(OSError), urllib.request.urlopen(address):
            return
        time.sleep(0.1)
    raise TimeoutError(f"Nothing answers at {address}")


def start_app(port, *flags, script="app.py", root=ROOT):
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.headless=true"]
    return subprocess.Popen(
        [*command, "--server.address=127.0.0.1", f"--server.port={port}", *flags], cwd=root
    )


@contextmanager
def serve(*flags, port=None, prefix="", script="app.py"):
    """Run the app on loopback, and give its address."""
    port = port or free_port()
    address = f"http://127.0.0.1:{port}{prefix}"
    with start_app(port, f"--server.baseUrlPath={prefix}", *flags, script=script) as process:
        try:
            wait_until_up(f"{address}/_stcore/health")
            yield address
        finally:
            process.terminate()


def launch_chromium(playwright):
    """The system's Chromium or Chrome where there is one, else Playwright's own."""
    installed = filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "google-chrome"]))
    found = os.environ.get("CHROMIUM") or next(installed, None)
    return playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])


def headline(page):
    return page.locator("h1.mdp-headline")


def settle(page):
    """Wait until the page has run to its end and its final picture, and see that it raised nothing."""
    expect(page.locator("body.mdp-arrived")).to_be_attached()
    expect(page.locator(".mdp-dials input").first).to_be_attached()
    expect(page.locator("body")).to_have_attribute("aria-busy", "false", timeout=120_000)
    expect(page.locator(AT_REST)).to_be_attached(timeout=120_000)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def visit(page, address):
    page.goto(address)
    settle(page)


def go_to(page, title):
    """Switch pages as a user does, which keeps the session."""
    link = page.get_by_test_id("stTopNavLink").filter(has_text=title)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    settle(page)


def open_model(page, title):
    """Pick from the top bar's model menu."""
    page.get_by_role("combobox", name="Model").click()
    page.keyboard.type(title)
    page.get_by_role("option", name=title, exact=True).last.click()


def choose(page, box, option):
    page.get_by_role("combobox", name=box, exact=True).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def type_into(page, label, text):
    page.get_by_label(label, exact=True).click(click_count=3)
    page.keyboard.press("Backspace")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def type_dial(page, name, text):
    """Type γ or a parameter into the top bar."""
    box = page.get_by_label(f"{name}, typed")
    box.fill(text)
    box.press("Enter")
