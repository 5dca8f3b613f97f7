#!/usr/bin/env python3
"""Measures how well work is placed, beside the peers. docs/pool-performance.md has the figures.

usage: placement.py [--only NAME] [--plot FILE.svg] [table] [mixed] [owner] [origins] [local] [many]
All but `local` and `many` need root, and `table` the packages of tests/peers.
"""

import argparse
import contextlib
import random
import shlex
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "pool"))

from bar_chart import bar_chart
from harness import BIN, TESTS, HostPool, LoopbackPool, finish
from transport import STOPWATCH, loops, race, seconds, start_peer, warm_ssh

BURN = BIN.parent / "tests" / "burn"
EQUAL = {"a": 0.4, "b": 0.4, "c": 0.4, "d": 0.4}
UNEQUAL = {"a": 0.2, "b": 0.2, "c": 0.4, "d": 0.8}
CAPACITY = 1.6
# Milliseconds of CPU time for each job, and how many there are.
BURSTS = {"20 ms": (20, 400), "0.5 s": (500, 32)}


def make_eligible(pool):
    path = pool.dir / "lb.config.send"
    path.write_text(path.read_text().replace("ELIGIBLE\n", f"ELIGIBLE\n    COMMAND {BURN}\n"))
    pool.lbc("reconfig")


@contextlib.contextmanager
def started(pool):
    """A pool that has just started, and so has learnt nothing."""
    with contextlib.closing(pool):
        pool.up()
        make_eligible(pool)
        yield pool


def hosts(cores):
    return HostPool(tuple(cores), cores)


def burst(arguments):
    return ["lbsh", "-c", f"for job in {' '.join(map(str, arguments))}; do {BURN} $job & done; wait"]


def with_lbsh(cores, jobs):
    with started(hosts(cores)) as pool:
        return seconds(pool, burst(jobs))


def with_parallel(cores, jobs):
    with contextlib.closing(hosts(cores)) as pool, warm_ssh(pool) as ssh:
        logins = ",".join(["1/:", *(f"1/{host}" for host in pool.machines[1:])])
        return seconds(pool, ["parallel", "--will-cite", "--ssh", ssh, "-S", logins, BURN, ":::", *jobs])


def with_srun(cores, jobs):
    with contextlib.closing(hosts(cores)) as pool:
        script = f"printf '%s\\n' {' '.join(map(str, jobs))} | xargs -P4 -n1 srun -Q --exact -N1 -n1 {BURN}"
        allocation = ["env", f"SLURM_CONF={start_peer(pool, 'slurm')}", "salloc", "-Q", "-N4"]
        return float(pool.run([*allocation, sys.executable, "-S", "-c", STOPWATCH, "dash", "-c", script], 600).stdout)


def with_xargs(cores, jobs):
    with contextlib.closing(hosts(cores)) as pool, warm_ssh(pool) as ssh:
        job = f"case $SLOT in 0) exec {BURN} $0;; 1) h=b;; 2) h=c;; 3) h=d;; esac; exec {ssh} $h {BURN} $0"
        script = f"printf '%s\\n' {' '.join(map(str, jobs))} | xargs -P4 -n1 --process-slot-var=SLOT dash -c {shlex.quote(job)}"
        return seconds(pool, ["dash", "-c", script])


RUNNERS = {"GNU parallel": with_parallel, "srun": with_srun, "xargs and ssh": with_xargs, "lbsh": with_lbsh}


def table(options):
    ratios = {}
    for kind, cores in (("equal", EQUAL), ("unequal", UNEQUAL)):
        for length, (milliseconds, count) in BURSTS.items():
            case = f"{kind}, {length}"
            for name, runner in RUNNERS.items():
                if options.only in f"{name}: {case}":
                    ratio = runner(cores, [milliseconds] * count) / (count * milliseconds / 1000 / CAPACITY)
                    ratios.setdefault(case, {})[name] = ratio
                    print(f"{ratio:5.3f}  {name}: {case}", flush=True)
    if options.plot:
        options.plot.write_text(bar_chart("Finishing time, as a multiple of the ideal", ratios))


def mixed(_):
    """The bound is total CPU over total capacity, which no schedule can beat."""
    chance = random.Random(6)
    lengths = [round(10 * 200 ** chance.random()) for _ in range(48)]
    bound = sum(lengths) / 1000 / CAPACITY
    for kind, cores in (("equal", EQUAL), ("unequal", UNEQUAL)):
        with started(hosts(cores)) as pool:
            for number, length in enumerate(lengths):
                (pool.work / f"job{number}").write_bytes(bytes(length * 1000))
            took = seconds(pool, burst(f"job{number}" for number in range(len(lengths))))
        print(f"{took / bound:5.3f}  mixed lengths that the input's size tells, {kind}", flush=True)
        print(f"{with_lbsh(cores, lengths) / bound:5.3f}  mixed lengths that an argument tells, {kind}", flush=True)
        # With a plus sign, the argument counts as the name of a file that is not there.
        took = with_lbsh(cores, [f"+{length}" for length in lengths])
        print(f"{took / bound:5.3f}  mixed lengths that nothing tells, {kind}", flush=True)


def owner(_):
    """Beside the owner's busy loops, one task of ours is due an equal share of the host."""
    midway = 2.0
    for length, (milliseconds, count) in BURSTS.items():
        for busy_loops in (1, 4):
            capacity = CAPACITY - EQUAL["b"] * busy_loops / (busy_loops + 1)
            bound = midway + (count * milliseconds / 1000 - midway * CAPACITY) / capacity
            # Not `burn`: of two processes that keep reading their CPU clocks under one quota, one gets nearly all.
            script = f"sleep {midway}; " + "timeout 12 dash -c 'while :; do :; done' & " * busy_loops + "wait"
            with started(hosts(EQUAL)) as pool:
                user = pool.start([TESTS / "testbed", "run", "b", "dash", "-c", script])
                took = seconds(pool, burst([milliseconds] * count))
                finish(user, 30)
            print(f"{took / bound:5.3f}  jobs of {length}, and after {midway:.0f} s busy loops of b's owner: {busy_loops}",
                  flush=True)


def origins(_):
    for kind, cores in (("equal", EQUAL), ("unequal", UNEQUAL)):
        for milliseconds, count in ((20, 150), (500, 11)):
            with started(hosts(cores)) as pool:
                timed = [sys.executable, "-S", "-c", STOPWATCH, *burst([milliseconds] * count)]
                shells = [pool.start([TESTS / "testbed", "run", host, *timed]) for host in "abc"]
                took = max(float(finish(shell, 600).stdout) for shell in shells)
            bound = 3 * count * milliseconds / 1000 / CAPACITY
            print(f"{took / bound:5.3f}  three origins with {count} jobs of {milliseconds} ms each, {kind}", flush=True)


def local(_):
    with started(LoopbackPool()) as pool:
        (pool.work / "small").write_text("b\na\n")
        for command in ("/bin/true", "sort small >/dev/null", "x=$(cksum <small)", "echo a | gzip | cksum >/dev/null",
                        "{ sort small >/dev/null & wait; }"):
            times = race(pool, {shell: loops(shell, command, 500) for shell in ("dash", "lbsh")}, 7)
            print(f"dash {times['dash'] * 2:.3f} ms, lbsh {times['lbsh'] * 2:.3f} ms: "
                  f"{times['lbsh'] / times['dash']:.3f}  {command}", flush=True)


def many(_):
    for command in (f"{BURN} 5", "LB_ON=any /bin/true"):
        for count in (1000, 10_000):
            with started(LoopbackPool()) as pool:
                script = f"i=0; while [ $((i += 1)) -le {count} ]; do {command} & done; wait"
                took = seconds(pool, ["lbsh", "-c", script])
            print(f"{took:6.2f} s, {took / count * 1e3:.2f} ms each: {count} of {command}", flush=True)


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (table, mixed, owner, origins, local, many)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--only", default="")
    parser.add_argument("--plot", type=Path)
    parser.add_argument("names", nargs="*", choices=[[], *benchmarks])
    given = parser.parse_args()
    for each in given.names or benchmarks:
        benchmarks[each](given)
