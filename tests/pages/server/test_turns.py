"""Runs go one after another, unless one waits or is long."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from pages.ui.server import turns


@pytest.mark.parametrize("how", ["ends", "waits", "is long"])
def test_the_next_run_begins_once_this_one(how, monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 1 if how == "is long" else 600)
    begun = threading.Event()
    with ThreadPoolExecutor(1) as other, turns.in_turn():
        following = other.submit(turns.in_turn()(begun.set))
        assert wait([following], 0.1).not_done
        if how == "waits":
            turns.pass_on()
        if how != "ends":
            assert begun.wait(60)
    assert begun.wait(60)
