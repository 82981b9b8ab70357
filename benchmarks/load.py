"""A lecture hall on loopback: many visitors at once through nginx, and memory over many visits.

Each visitor opens an example, then every 2 to 6 seconds moves γ to a random hundredth (three times in four)
or goes to a random page. Times run from the request to the end of the page, and leave out the browser.
The servers are new, so nothing is cached at first. The visitors run on the same cores as the servers.
"""

import asyncio
import random
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from subprocess import Popen

import numpy as np
import psutil
from websockets import WebSocketException

from benchmarks import plain_page
from benchmarks.timing import duration, print_table
from benchmarks.visitor import visit
from mdpcore import Settings, examples, formats
from mdpcore.learning.settings import LIMITS
from tests.browser.cluster import NGINX, cluster, running
from tests.browser.harness import free_port, start_app, wait_until_up

PAGES = ("", "learn", "paths", "discount", "solve", "what-if", "examples")
ARRIVAL_SECONDS = 10
HALL_SECONDS = 30
EXAMPLE = "hungry-thirsty"


def start_quietly(port: int) -> Popen[bytes]:
    return start_app(port, "--logger.hideWelcomeMessage=true")


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


async def attend(server: str, example: str, seed: int, end: float, tally: Tally) -> None:
    chance = random.Random(seed)
    await asyncio.sleep(chance.uniform(0, ARRIVAL_SECONDS))
    try:
        async with visit(server) as visitor:
            tally.seconds.append(await visitor.arrive("discount", example))
            while time.monotonic() + (pause := chance.uniform(2, 6)) < end:
                await asyncio.sleep(pause)
                if chance.random() < 0.25 and visitor.pages:
                    tally.seconds.append(await visitor.go_to(chance.choice(PAGES)))
                else:
                    tally.seconds.append(await visitor.set_gamma(chance.randrange(1, 100) / 100))
            tally.errors += visitor.errors
    except (OSError, WebSocketException) as error:
        tally.errors.append(repr(error))


async def hog(server: str, end: float, tally: Tally) -> None:
    """Learn for the most episodes of the greatest length, on a model that never ends one."""
    most = Settings(episodes=int(LIMITS["episodes"][1]), step_limit=int(LIMITS["step_limit"][1]))
    token = formats.to_token(replace(examples.project("grid-5x5"), settings=most, gamma=0.999))
    async with visit(server) as visitor:
        await visitor.arrive("discount", EXAMPLE)
        with suppress(TimeoutError):
            await asyncio.wait_for(visitor.open_link(token), end - time.monotonic())
            tally.errors.append(f"the heavy job ended early: {visitor.errors}")
        if not visitor.saw_progress:
            tally.errors.append("the heavy job showed no progress")


async def hall(server: str, names: Sequence[str], visitors: int, heavy: bool) -> Tally:
    tally, end = Tally(), time.monotonic() + HALL_SECONDS
    crowd = [attend(server, names[seat % len(names)], seat, end, tally) for seat in range(visitors)]
    await asyncio.gather(*crowd, *([hog(server, end, tally)] if heavy else []))
    return tally


async def first_visit(server: str) -> None:
    async with visit(server) as visitor:
        await visitor.arrive("", EXAMPLE)


def halls() -> Iterator[list[object]]:
    one, on_one = [EXAMPLE], f"All on `{EXAMPLE}`"
    for title, visitors, count, start, names, heavy in (
        (on_one, 100, 2, start_quietly, one, False),
        ("The same, beside the heaviest job", 100, 2, start_quietly, one, True),
        (on_one, 250, 1, start_quietly, one, False),
        (on_one, 400, 2, start_quietly, one, False),
        ("Spread over the gallery", 100, 2, start_quietly, examples.names(), False),
        ("The plain page", 100, 2, plain_page.start, one, False),
    ):
        with cluster(count, start) as (server, replicas):
            for port in replicas if start is plain_page.start else ():  # it has no warm-up of its own
                asyncio.run(first_visit(f"http://127.0.0.1:{port}"))
            tally = asyncio.run(hall(server, names, visitors, heavy))
        for error in set(tally.errors):
            print(f"{title}: {error}", file=sys.stderr)
        times = np.percentile(tally.seconds or [np.nan], [50, 95, 100])
        yield [title, visitors, count, len(tally.seconds), *map(duration, times), len(tally.errors)]


async def pass_through(server: str, seeds: range) -> None:
    names = examples.names()
    for seed in seeds:
        chance = random.Random(seed)
        async with visit(server) as visitor:
            await visitor.arrive(chance.choice(PAGES), chance.choice(names))
        if visitor.errors:
            raise RuntimeError(visitor.errors)


def memory() -> Iterator[list[object]]:
    """Each visit opens a random page of a random example, and leaves."""
    port = free_port()
    with running(start_quietly(port)) as process:
        wait_until_up(f"http://127.0.0.1:{port}/_stcore/health")
        for done, goal in pairwise((0, 1, 300, 1000)):
            asyncio.run(pass_through(f"http://127.0.0.1:{port}", range(done, goal)))
            yield [goal, f"{psutil.Process(process.pid).memory_info().rss / 1e6:.0f} MB"]


def main() -> None:
    if not NGINX:
        sys.exit("The load benchmark needs nginx (on Debian: apt-get install nginx-light).")
    columns = ["Load", "Visitors", "Replicas", "Actions", "Median", "95th percentile", "Longest", "Errors"]
    print_table(f"A hall, for {HALL_SECONDS} s", columns, halls())
    print_table("One replica's memory", ["Visits", "Resident"], memory())


if __name__ == "__main__":
    main()
