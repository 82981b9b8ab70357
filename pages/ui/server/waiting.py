"""What a visitor sees of a long job: its place in the queue, its progress, and the Stop button."""

import time
from concurrent.futures import wait
from typing import Any

import streamlit as st

from pages.ui.server import turns
from pages.ui.server.jobs import Job

QUIET_SECONDS = 0.5  # shorter waits show nothing
LOOK_SECONDS = 0.1
BRIEF_SECONDS = 0.005
_AGAIN = "again"


class Stopped(Exception):
    """The visitor stopped a job that the page needs."""

    def __str__(self) -> str:
        return "The calculation was stopped."


def reserve_place() -> None:
    """Call it once a run, before the page. An element that came and went would remount those after it."""
    st.session_state["job-place"] = st.empty()


def press(button: str) -> None:
    """Stop is named after its job's key, so that the page computes again once its input changes."""
    st.session_state["job-stopped"] = None if button == _AGAIN else button


def is_stopped(key: bytes) -> bool:
    return st.session_state.get("job-stopped") == key.hex()


def show_stopped() -> None:
    st.html(f"<p>{Stopped()} &nbsp;{_button(_AGAIN, 'Start it again')}</p>")


def _button(name: str, label: str) -> str:
    return f'<button class="mdp-button" data-mdp-job="{name}">{label}</button>'


def watch(job: Job) -> Any:
    """The job's outcome. Streamlit ends this wait by raising, once the visitor acts or leaves."""
    shown, since = "", time.monotonic()
    if wait([job.future], BRIEF_SECONDS).not_done:
        turns.pass_on()
    while wait([job.future], LOOK_SECONDS).not_done:
        place = st.session_state["job-place"]  # any use of the session lets Streamlit end the run
        if time.monotonic() - since > QUIET_SECONDS and (line := _line(job)) != shown:
            place.html(f'<div class="mdp-job" role="status">{line}{_button(job.key.hex(), "Stop")}</div>')
            shown = line
    if shown:
        place.empty()
    return job.future.result()


def _line(job: Job) -> str:
    if job.place:
        return f"<span>The server is busy. You are number {job.place} in the queue.</span>"
    if job.compiling.on and job.compiling.seconds > QUIET_SECONDS:  # loading takes less
        return "<span>Compiling, just this once…</span><progress></progress>"
    value = f' value="{job.share:.2f}"' if job.share else ""
    return f"<span>Working…</span><progress{value}></progress>"
