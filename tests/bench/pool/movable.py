#!/usr/bin/env python3
"""Measures movable tasks on test hosts; it needs root. docs/movable.md has the figures.

usage: movable.py [busy] [herd]
"""

import collections
import contextlib
import re
import subprocess
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "pool"))

from harness import BIN, TESTS, HostPool, finish

# The number of primes below these is known.
LONG, SHORT = (10_000_000, 664_579), (5_000_000, 348_513)
OWNER_ARRIVES = 2
OWNERS_JOBS = 3


@contextlib.contextmanager
def hosts():
    with contextlib.closing(HostPool(("a", "b", "c", "d"), cores=0.4)) as pool:
        source, library = TESTS.parent / "remote" / "liblb", BIN.parent / "lib"
        subprocess.run(["cc", "-O2", "-I", source, source / "examples" / "primes.c", "-o", pool.work / "primes",
                        "-L", library, f"-Wl,-rpath,{library}", "-llb"], check=True)
        pool.up()
        yield pool


def start(pool, host, options, size):
    return pool.start(["lbrun", "--on", host, *options, "./primes", size[0]], env={"LB_TRACE": "1"})


def route(task, size):
    """The hosts on which it ran, once it has ended with the right answer."""
    result = finish(task, 600)
    assert result.stdout == f"{size[1]}\n", result
    return re.findall(r"runs (?:locally )?on (\w+)", result.stderr)


@contextlib.contextmanager
def owner_at_work(pool, host, count):
    jobs = [subprocess.Popen([TESTS / "testbed", "run", host, "sh", "-c", "while :; do :; done"], env=pool.env)
            for _ in range(count)]
    try:
        yield
    finally:
        for job in jobs:
            job.kill()
            job.wait()


def busy():
    for host, rivals, options in (("b", 0, []), ("b", 0, ["--movable"]), ("b", OWNERS_JOBS, []),
                                  ("b", OWNERS_JOBS, ["--movable"]), ("a", OWNERS_JOBS, ["--movable"])):
        with hosts() as pool:
            began = time.perf_counter()
            task = start(pool, host, options, LONG)
            time.sleep(OWNER_ARRIVES)
            with owner_at_work(pool, host, rivals):
                way = route(task, LONG)
                print(f"{time.perf_counter() - began:5.1f} s on {' then '.join(way)}, with {rivals} jobs of the owner's", *options)


def herd():
    for options in ([], ["--movable"]):
        with hosts() as pool:
            began = time.perf_counter()
            ways = [route(task, SHORT) for task in [start(pool, "b", options, SHORT) for _ in range(8)]]
            ends = collections.Counter(way[-1] for way in ways)
            print(f"{time.perf_counter() - began:5.1f} s for eight tasks from b, with {sum(map(len, ways)) - 8} moves;",
                  f"they ended on {dict(sorted(ends.items()))}", *options)


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (busy, herd)}
    if not set(sys.argv[1:]) <= set(benchmarks):
        sys.exit(__doc__)
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name]()
