"""The app as others reach it: behind nginx, under a path prefix, and from the `mdpcore` command."""

import subprocess
import sys
import urllib.request

import psutil
import pytest
from playwright.sync_api import expect

from mdpcore import read_project
from tests.browser.cluster import NGINX, cluster, running
from tests.browser.harness import ROOT, free_port, go_to, headline, serve, start_app, visit, wait_until_up
from tests.browser.keeping import earlier_models, kept, shows, taken_over, upload
from tests.browser.modelling import Editor

TABLE = "state,action,next_state,probability,reward\nnew,run,worn,1,10\nworn,mend,new,1,-4\n"


def download(page):
    page.get_by_role("button", name="Save").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Project (.json)").click()
    page.keyboard.press("Escape")
    return read_project(started.value.path())


def holder(processes):
    """The port of the replica that holds the websocket: nginx keeps no other connection open."""
    for port, process in processes.items():
        if any(
            link.status == psutil.CONN_ESTABLISHED for link in psutil.Process(process.pid).net_connections()
        ):
            return port
    raise AssertionError("No replica holds the session")


@pytest.mark.skipif(not NGINX, reason="nginx is not installed (on Debian: apt-get install nginx-light)")
def test_a_visitor_draws_uploads_and_downloads_through_nginx_and_outlives_a_replica(page):
    with cluster() as (server, processes):
        editor = Editor(page, server)
        editor.add((120, 100), (400, 100))
        editor.link("0", "1")
        assert editor.rows() == ["0||1"]
        assert download(page).mdp.states == ("0", "1")
        kept(page)

        port = holder(processes)
        processes[port].kill()
        taken_over(page)
        editor.link("1", "0")
        assert editor.rows() == ["0||1", "1||0"]

        # The visitor stays with the new replica when the old one is back.
        with running(start_app(port)):
            wait_until_up(f"http://127.0.0.1:{port}/_stcore/health")
            upload(page, "machine.csv", TABLE)
            shows(page, "machine")
            assert download(page).mdp.states == ("new", "worn")
        earlier_models(page).click()
        shows(page, "Untitled")
        assert editor.rows() == ["0||1", "1||0"]

        with page.expect_request("**/plotly.min.js") as plotly:
            go_to(page, "Discount")
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        asked = urllib.request.Request(plotly.value.url, headers=plotly.value.all_headers())
        with urllib.request.urlopen(asked) as reply:
            assert (reply.headers["X-Cache"], reply.headers["Content-Encoding"]) == ("HIT", "br")


def test_a_cold_server_under_a_path_prefix_shows_shares_and_keeps(page):
    with serve(prefix="/tools/mdp") as server:
        with page.expect_response("**/plotly.min.js") as plotly:
            visit(page, f"{server}/discount?example=hungry-thirsty")
        assert "immutable" in plotly.value.headers["cache-control"]
        expect(headline(page)).to_have_text("Compulsive overtakes Regular at γ = 3/4")
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        go_to(page, "Model")
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_role("textbox", name="Link")).to_have_value(f"{server}/?example=hungry-thirsty")
        page.keyboard.press("Escape")
        upload(page, "machine.csv", TABLE)
        shows(page, "machine")
        assert download(page).mdp.states == ("new", "worn")
        kept(page)
        page.reload()
        shows(page, "machine")


def test_the_command_opens_a_file_on_loopback_with_the_theme(page, tmp_path):
    file, port = tmp_path / "machine.csv", free_port()
    file.write_text(TABLE)
    start = f"import sys; sys.path.append({str(ROOT)!r}); from mdpcore.cli import main; main()"
    options = ["machine.csv", f"--port={port}", "--public-address=https://example.org/mdp"]
    with running(subprocess.Popen([sys.executable, "-c", start, *options], cwd=tmp_path)) as process:
        server = f"http://localhost:{port}"
        wait_until_up(f"{server}/_stcore/health")
        visit(page, server)
        shows(page, "machine")
        assert {link.laddr.ip for link in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}
        expect(page.get_by_test_id("stApp")).to_have_css("color", "rgb(27, 36, 48)")

        # A reload shows the file as it is now, until there are edits to bring back.
        kept(page)
        file.write_text(TABLE.replace("10", "11"))
        page.reload()
        reward = page.locator(".mdp-rows tbody tr").first.get_by_role("textbox").last
        expect(reward).to_have_value("11")
        reward.fill("12")
        reward.press("Enter")
        expect(page.get_by_role("button", name="Undo")).to_be_enabled()
        kept(page)
        page.reload()
        expect(reward).to_have_value("12")

        page.get_by_role("button", name="Share").click()
        box = page.get_by_role("textbox", name="Link")
        expect(box).not_to_have_value("")
        assert box.input_value().startswith("https://example.org/mdp/#model=")
