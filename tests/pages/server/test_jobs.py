"""Jobs run once, in turn, within their budgets, and only while someone waits for them."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

from mdpcore import MDP, ModelError, solve
from pages.ui.server import jobs
from pages.ui.server.cache import Call
from pages.ui.server.compute import compute
from tests.conditions import until
from tests.pages.server import work


@pytest.fixture
def large(monkeypatch):
    """A model that counts as large."""
    monkeypatch.setattr(jobs, "LARGE_ROWS", 100)
    return ring(101)


def ring(size):
    return MDP([(at, "go", (at + 1) % size, 1, at % 3) for at in range(size)])


def wanted(function, *args):
    call = Call(function, args, {})
    return jobs.wanted(call.key, partial(function, *args), call.rows)


def processes(log):
    until(lambda: log.exists() and log.read_text().endswith("\n"))
    return [int(line) for line in log.read_text().split()]


def test_a_hundred_visitors_share_one_run(tmp_path):
    gate, log = tmp_path / "gate", tmp_path / "log"
    with ThreadPoolExecutor(100) as visitors, wanted(work.wait_for, gate, log) as job:
        answers = [visitors.submit(compute, work.wait_for, gate, log) for _ in range(100)]
        until(lambda: job.waiters == 101)
        gate.touch()
    assert {id(answer.result()) for answer in answers} == {id(job.future.result())}
    assert processes(log) == [os.getpid()]


def test_a_large_model_is_solved_in_a_worker_and_not_copied_back(large):
    for mdp, gamma in ((large, 0.5), (large, 0.6), (ring(102), 0.6), (ring(103), 0.6), (large, 0.7)):
        solution = compute(solve, mdp, gamma)
        assert solution.policy.mdp is mdp
        assert solution.values == solve(mdp, gamma).values


def test_a_small_job_that_runs_long_moves_to_a_worker(monkeypatch):
    monkeypatch.setattr(jobs, "THREAD_SECONDS", 0.2)
    assert compute(work.spin_unless_elsewhere, os.getpid()) != os.getpid()


@pytest.mark.parametrize("in_worker", [False, True])
def test_a_job_reports_and_stops_when_its_last_visitor_leaves(tmp_path, large, in_worker):
    arguments = tmp_path / "gate", tmp_path / "log", large if in_worker else None
    with wanted(work.wait_for, *arguments) as job:
        with wanted(work.wait_for, *arguments):
            until(lambda: job.share == 0.25)
        job.left_at -= 2 * jobs.GRACE_SECONDS
        for _ in range(2):  # after its report, it has asked whether it is still wanted
            job.share = None
            until(lambda: job.share == 0.25)
        assert not job.future.done()
    until(job.future.cancelled)
    arguments[0].touch()
    assert (compute(work.wait_for, *arguments) != [os.getpid()]) == in_worker


@pytest.mark.parametrize("in_worker", [False, True])
def test_compiling_counts_against_no_limit_of_time(tmp_path, large, monkeypatch, in_worker):
    model, gate = large if in_worker else None, tmp_path / "gate"
    process = compute(work.compile_until, tmp_path, model)  # so that the worker has started
    monkeypatch.setattr(jobs, "JOB_SECONDS", 2)
    monkeypatch.setattr(jobs, "THREAD_SECONDS", 0.1)
    with wanted(work.compile_until, gate, model) as job:
        until(lambda: job.compiling.seconds > 2.5 or job.future.done())
        assert job.compiling.on
        gate.touch()
        assert job.future.result() == process


def test_a_job_that_never_reports_is_ended_with_its_worker(tmp_path, large):
    with wanted(work.hang, tmp_path / "log", large) as job:
        (worker,) = processes(tmp_path / "log")
    until(job.future.cancelled)
    assert not psutil.pid_exists(worker)


def test_heavy_jobs_queue_in_order_while_light_ones_pass(tmp_path, large, monkeypatch):
    monkeypatch.setattr(jobs, "_worker_line", jobs.Line(1))
    with ExitStack() as stack:
        queued = []
        for at in range(3):
            queued.append(
                stack.enter_context(wanted(work.wait_for, tmp_path / f"{at}", tmp_path / "log", large))
            )
            until(lambda at=at: queued[at].place == at and queued[0].share)
        assert compute(work.echo, 1) == [(1,), {}]
        (tmp_path / "0").touch()
        until(lambda: [job.place for job in queued] == [0, 0, 1])
        assert [job.future.done() for job in queued[1:]] == [False, False]
    until(lambda: all(job.future.done() for job in queued))


def test_a_stopped_job_leaves_its_worker_to_the_next(tmp_path, large, monkeypatch):
    monkeypatch.setattr("pages.ui.server.worker.STOP_SECONDS", 600)
    with wanted(work.wait_for, tmp_path / "gate", tmp_path / "log", large) as job:
        worker = processes(tmp_path / "log")
    until(job.future.cancelled)
    assert compute(work.wait_for, tmp_path, tmp_path / "next", large) == worker
    assert psutil.Process(*worker).nice() == 19


def test_the_time_budget_ends_a_job_and_is_not_spent_twice(tmp_path, large, monkeypatch):
    arguments = work.wait_for, tmp_path / "gate", tmp_path / "log", large
    with wanted(*arguments) as job:
        (worker,) = processes(tmp_path / "log")
        monkeypatch.setattr(jobs, "JOB_SECONDS", 0.01)
        until(job.future.done)
    assert not psutil.pid_exists(worker)
    monkeypatch.setattr(jobs, "JOB_SECONDS", 0.02)  # a second run would name this limit
    with pytest.raises(ModelError, match=r"stopped at the limit of 0\.01 seconds"):
        compute(*arguments)


def test_the_memory_budget_ends_a_job_and_is_not_spent_twice(tmp_path, large, monkeypatch):
    monkeypatch.setattr(jobs, "JOB_MEGABYTES", 600)
    runs = []
    for _ in range(2):
        with pytest.raises(ModelError, match="stopped at the limit of 600 MB"):
            compute(work.hoard, tmp_path / "log", large)
        runs.append(processes(tmp_path / "log"))
    assert runs[0] == runs[1]


def test_a_workers_child_counts_towards_its_memory_and_ends_with_it(tmp_path, large, monkeypatch):
    monkeypatch.setattr(jobs, "JOB_MEGABYTES", 600)
    with pytest.raises(ModelError, match="stopped at the limit of 600 MB"):
        compute(work.hoard_in_a_child, tmp_path / "log", large)
    (child,) = processes(tmp_path / "log")
    with suppress(psutil.NoSuchProcess):
        until(lambda: psutil.Process(child).status() == psutil.STATUS_ZOMBIE)


def test_memory_left_by_earlier_jobs_does_not_count(tmp_path, large, monkeypatch):
    (worker,) = compute(work.leak, 200, large)
    monkeypatch.setattr(jobs, "JOB_MEGABYTES", psutil.Process(worker).memory_info().rss / 1e6 + 50)
    with wanted(work.leak_and_wait_for, 100, tmp_path / "gate", tmp_path / "log", large) as job:
        until(lambda: not psutil.pid_exists(worker))
        (tmp_path / "gate").touch()
        assert job.future.result() == processes(tmp_path / "log")[-1:]


def test_a_job_whose_worker_is_killed_starts_again(tmp_path, large):
    with wanted(work.wait_for, tmp_path / "gate", tmp_path / "log", large) as job:
        (killed,) = processes(tmp_path / "log")
        psutil.Process(killed).kill()
        (tmp_path / "gate").touch()
        assert job.future.result() == processes(tmp_path / "log")[1:]


@pytest.mark.parametrize(
    ("how", "cause"), [("exit", "its process ended"), ("allocate", "the server ran out of memory")]
)
def test_a_second_death_gets_its_own_cause_and_no_refusal(tmp_path, large, how, cause):
    with pytest.raises(ModelError, match=f"cut short: {cause}"):
        compute(work.end_early, how, tmp_path / "log", large)
    assert compute(work.end_early, how, tmp_path / "log", large) == ["done"]


def test_a_busy_worker_ends_with_a_killed_server(tmp_path):
    script = f"""
from functools import partial
from pathlib import Path
from pages.ui.server.worker import Worker
from tests.pages.server import work
Worker().run(partial(work.hang, Path({str(tmp_path / "log")!r})), lambda: None)
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[3]) as server:
        try:
            worker = psutil.Process(*processes(tmp_path / "log"))
        finally:
            server.kill()
    with suppress(psutil.NoSuchProcess):
        until(lambda: worker.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.parametrize("in_worker", [False, True])
def test_a_refusal_is_remembered_and_a_fault_is_raised(tmp_path, large, in_worker):
    size = large if in_worker else None
    for _ in range(2):
        with pytest.raises(ModelError, match="Not this one"):
            compute(work.refuse, tmp_path / "log", size)
    assert len(processes(tmp_path / "log")) == 1
    with pytest.raises(Exception, match="division by zero"):
        compute(work.fail, size)
