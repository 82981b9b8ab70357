"""A long job as its visitor, and the others, see it."""

from contextlib import suppress
from dataclasses import replace

import psutil
from playwright.sync_api import expect

from mdpcore import Settings, examples
from tests.browser.cluster import running
from tests.browser.harness import free_port, headline, open_model, serve, start_app, visit, wait_until_up
from tests.browser.keeping import link, shows
from tests.conditions import until

SEEN_THROUGH_THE_VEIL = """(strip) => {
  const arrived = document.body.classList.replace("mdp-arrived", "arriving");
  const seen = strip.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  if (arrived) document.body.classList.replace("arriving", "mdp-arrived");
  return seen;
}"""


def endless(server, seed=0):
    """A link to minutes of learning."""
    settings = Settings(episodes=10_000_000, step_limit=10_000)
    return link(
        server, replace(examples.project("grid-5x5"), settings=settings, gamma=0.999, seed=seed), "discount"
    )


def job(page):
    return page.locator(".mdp-job")


def working(server):
    """Whether a worker wants the processor. On a busy machine it may get next to none."""
    with suppress(psutil.NoSuchProcess):
        return any(each.status() == psutil.STATUS_RUNNING for each in psutil.Process(server.pid).children())
    return False


def test_long_jobs_show_progress_queue_and_stop(new_page, monkeypatch):
    monkeypatch.setenv("MDP_WORKERS", "1")
    monkeypatch.setenv("MDP_JOB_SECONDS", "3600")  # so that only a visitor ends a job
    first, second, port = new_page(), new_page(), free_port()
    server = f"http://127.0.0.1:{port}"
    with running(start_app(port)) as process:
        wait_until_up(f"{server}/_stcore/health")
        visit(first, f"{server}/discount")
        first.goto(endless(server))
        expect(first.locator(".st-key-stage")).to_have_css("opacity", "0.25")  # the other model's result
        expect(job(first).get_by_role("progressbar")).to_be_visible()
        until(lambda: working(process))  # so that the first is first in the queue
        second.goto(endless(server, seed=1))
        expect(job(second)).to_contain_text("number 1 in the queue", timeout=90_000)
        assert job(second).evaluate(SEEN_THROUGH_THE_VEIL)

        other = new_page()
        visit(other, f"{server}/discount?example=hungry-thirsty")
        expect(headline(other)).to_contain_text("3/4")
        other.close()

        job(first).get_by_role("button", name="Stop").click()
        expect(first.get_by_text("The calculation was stopped")).to_be_visible()
        expect(job(second).get_by_role("progressbar")).to_be_visible()
        first.get_by_role("button", name="Start it again").click()
        expect(job(first)).to_contain_text("in the queue", timeout=90_000)

        second.close()  # one leaves, and the other changes the input
        expect(job(first).get_by_role("progressbar")).to_be_visible()
        until(lambda: working(process))
        open_model(first, "Forest")
        shows(first, "Forest")
        expect(job(first)).to_have_count(0)
        until(lambda: not working(process))


def test_a_job_past_its_budget_says_so(page, monkeypatch):
    monkeypatch.setenv("MDP_JOB_SECONDS", "1.5")
    with serve() as server:
        page.goto(endless(server))
        expect(page.get_by_text("stopped at the limit of 1.5 seconds")).to_be_visible(timeout=90_000)


def test_a_fault_shows_neither_traceback_nor_path(page):
    with serve(script="tests/browser/faulty_app.py") as server:
        page.goto(server)
        expect(page.get_by_role("alert")).to_contain_text("Something went wrong")
        assert not any(word in page.content() for word in ("Traceback", "faulty_app", "NotADirectory"))
