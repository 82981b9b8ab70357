"""Three first times: a new process's first answer, a fresh clone's first page, and a first visit."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks import plain_page
from benchmarks.timing import duration, print_table
from tests.browser.cluster import running
from tests.browser.harness import ROOT, free_port, launch_chromium, start_app, wait_until_up
from tests.conditions import until

TRIES = 7
ARRAYS = "P, R = np.array([[[1.0, 0], [0, 1]], [[0, 1], [1, 0]]]), np.array([[1.0, 0], [0, 2]])"
PROGRAMS = {
    "QuantEcon": f"""import numpy as np, quantecon
{ARRAYS}
quantecon.markov.DiscreteDP(R, P.swapaxes(0, 1), 0.9).solve()""",
    "mdpcore, from rows": """import mdpcore
rows = [(0, 0, 0, 1, 1), (0, 1, 1, 1, 0), (1, 0, 1, 1, 0), (1, 1, 0, 1, 2)]
mdpcore.solve(mdpcore.MDP(rows), 0.9)""",
    "mdpcore, from arrays": f"""import numpy as np, mdpcore
{ARRAYS}
mdpcore.solve(mdpcore.read((P, R), library="pymdptoolbox"), 0.9)""",
}
SLOW_LINE = {"offline": False, "latency": 40, "downloadThroughput": 250_000, "uploadThroughput": 250_000}
HEADLINE, DIAGRAM, CHART = "h1.mdp-headline", ".mdp-node", ".js-plotly-plot .xtick text"


def first_answers() -> Iterator[list[str]]:
    """The programs take turns. Their first runs fill the caches, and so are never the best."""
    best = dict.fromkeys(PROGRAMS, float("inf"))
    for name in list(PROGRAMS) * TRIES:
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", PROGRAMS[name]], cwd=ROOT, check=True)
        best[name] = min(best[name], time.perf_counter() - began)
    for name, seconds in best.items():
        yield [name, duration(seconds), f"{seconds / best['QuantEcon']:.2f}"]


def first_start(browser: Browser, port: int, began: float, *wanted: str) -> list[str]:
    """When the server answers, and when its first page shows each of those elements."""
    wait_until_up(f"http://127.0.0.1:{port}/_stcore/health")
    times = [duration(time.perf_counter() - began)]
    with browser.new_page() as page:
        page.goto(f"http://127.0.0.1:{port}/?example=shortest-path", wait_until="commit")
        for selector in wanted:
            page.wait_for_selector(selector, timeout=300_000)
            times.append(duration(time.perf_counter() - began))
        return times


def first_visit(browser: Browser, address: str, *wanted: str, only_gzip: bool = False) -> list[str]:
    """The bytes received, and when each of those elements shows."""
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        sizes, network = [], page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", SLOW_LINE)
        if only_gzip:
            page.set_extra_http_headers({"Accept-Encoding": "gzip"})
        network.on("Network.loadingFinished", lambda reply: sizes.append(reply["encodedDataLength"]))
        page.on("websocket", lambda socket: socket.on("framereceived", lambda data: sizes.append(len(data))))
        began, shown = time.perf_counter(), []
        page.goto(address, wait_until="commit")
        for selector in wanted:
            page.wait_for_selector(selector, timeout=300_000)
            shown.append(duration(time.perf_counter() - began))
        page.wait_for_load_state("networkidle")
        return [f"{sum(sizes) / 1e6:.2f} MB", *shown]


def pages(browser: Browser, clone: Path) -> None:
    port, plain_port = free_port(), free_port()
    began = time.perf_counter()
    with running(start_app(port, "--logger.hideWelcomeMessage=true", root=clone)) as server:
        ours = first_start(browser, port, began, DIAGRAM, HEADLINE)
        until(lambda: not psutil.Process(server.pid).children())
        ours.append(duration(time.perf_counter() - began))
        began = time.perf_counter()
        with running(plain_page.start(plain_port)):
            plain = first_start(browser, plain_port, began, CHART)
            header = ["App", "Answers", "Picture", "Headline", "All compiled"]
            print_table(
                "A fresh clone's first start", header, [["Ours", *ours], ["Plain page", *plain, "", ""]]
            )
            size, chart = first_visit(browser, f"http://127.0.0.1:{plain_port}/?example=shortest-path", CHART)
        discount = browser, f"http://127.0.0.1:{port}/discount", HEADLINE, DIAGRAM, CHART
        rows = [
            ["Discount", *first_visit(*discount)],
            ["The same, with gzip only", *first_visit(*discount, only_gzip=True)],
            ["Plain page", size, "", "", chart],
        ]
        print_table("A first visit at 2 Mbit/s", ["Page", "Received", "Headline", "Diagram", "Chart"], rows)


def main() -> None:
    # Python keeps its bytecode, and numba keeps its loops beside their source.
    for name in ("PYTHONDONTWRITEBYTECODE", "NUMBA_CACHE_DIR"):
        os.environ.pop(name, None)
    header = ["Program", "Time", "Share of QuantEcon's"]
    print_table("Import and one small solve, in a new process", header, first_answers())
    with tempfile.TemporaryDirectory() as clone, sync_playwright() as playwright:
        for folder in ("mdpcore", "pages", ".streamlit"):
            shutil.copytree(ROOT / folder, Path(clone, folder), ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "app.py", clone)
        pages(launch_chromium(playwright), Path(clone))


if __name__ == "__main__":
    main()
