#!/usr/bin/env python3
"""Measures the pool. docs/pool-performance.md has the figures and the method.

usage: run.py [speedup] [faults]     (needs root)
"""

import contextlib
import random
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "pool"))

from harness import HostPool, finish, state_of, stopped, wait_until
from test_placement import COMPRESS


@contextlib.contextmanager
def running(pool):
    with contextlib.closing(pool):
        pool.up()
        yield pool


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def script_seconds(pool, script, shell="lbsh"):
    def run():
        result = pool.run([shell, "-c", script], patience=600)
        assert result.returncode == 0, result.stderr

    return seconds(run)


def compress_on_four_hosts(sizes):
    """The pool is new, so it has learnt nothing of xz."""
    chance = random.Random(1987)
    words = [chance.randbytes(4).hex() for _ in range(5000)]
    with running(HostPool(("a", "b", "c", "d"), cores=0.4)) as pool:
        for folder in ("in", "out"):
            (pool.work / folder).mkdir()
        for number, size in enumerate(sizes):
            (pool.work / "in" / f"{number:02}").write_text(" ".join(chance.choices(words, k=size // 9)))

        def run(shell):
            took = script_seconds(pool, COMPRESS, shell)
            return took, {path.name: path.read_bytes() for path in (pool.work / "out").iterdir()}

        alone, expected = run("dash")
        for path in (pool.work / "out").iterdir():
            path.unlink()
        before = {host: float(pool.testbed("cpu", host)) for host in pool.machines}
        pooled, written = run("lbsh")
        assert written == expected, "the results differ"
        used = " ".join(f"{host} {float(pool.testbed('cpu', host)) - before[host]:.1f}" for host in pool.machines)
        print(f"  one host {alone:.2f} s, four {pooled:.2f} s: {alone / pooled:.2f} times; CPU seconds: {used}")


def speedup():
    chance = random.Random(2)
    for title, sizes in (("24 files of 600 kB", [600_000] * 24),
                         ("24 files of 100 kB to 1.2 MB", [chance.randrange(100_000, 1_200_000) for _ in range(24)]),
                         ("200 files of 60 kB", [60_000] * 200)):
        print(f"xz, {title}")
        compress_on_four_hosts(sizes)


def loop(command, count):
    return f"i=0; while [ $((i += 1)) -le {count} ]; do {command}; done"


def faults():
    def begin(pool):
        (pool.work / "pid").unlink(missing_ok=True)
        shell = pool.spawn("LB_ON=b sh -c 'setsid sleep 600 & echo $! >pid; wait'")
        return shell, pool.read_pid("pid")

    def until(condition):
        return seconds(lambda: wait_until(condition, "the fault is noticed"))

    with running(HostPool()) as pool:
        shell, child = begin(pool)
        shell.kill()
        print(f"{until(lambda: not state_of(child)):.2f} s from SIGKILL to the end of the task's children")
        finish(shell)
        with stopped(pool.pid("a", "lbsm")):
            print(f"{script_seconds(pool, loop('sort </dev/null', 10)):.2f} s for ten commands with a hung lbsm")
        shell, _ = begin(pool)
        print(f"{seconds(lambda: (pool.testbed('crash', 'b'), finish(shell))):.2f} s from a crash to the command's failure")
        pool.lbc("up")
        shell, child = begin(pool)
        pool.testbed("cut", "b")
        time.sleep(20)
        pool.testbed("heal", "b")
        time.sleep(12)
        print(f"the task {'survives' if shell.poll() is None else 'does not survive'} a cut of 20 s")
        pool.testbed("cut", "b")
        missed = until(lambda: pool.candidates() == ["c"])
        ended = missed + until(lambda: shell.poll() is not None and not state_of(child))
        print(f"{missed:.1f} s from a cut until the machine is avoided, {ended:.1f} s until both ends have given up")
        finish(shell)
        pool.testbed("heal", "b")
        print(f"{until(lambda: pool.candidates() == ['b', 'c']):.1f} s from the repair until it is used again")


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (speedup, faults)}
    if not set(sys.argv[1:]) <= set(benchmarks):
        sys.exit(__doc__)
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name]()
