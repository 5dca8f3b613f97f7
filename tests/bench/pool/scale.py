#!/usr/bin/env python3
"""Measures load information in large and in idle pools, for docs/papers.md and docs/loads.md.

usage: scale.py ring N [SCHEME] | idle N [LOADS] | placing
"""

import contextlib
import os
import random
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "pool"))

from harness import BIN, DAEMONS, LoopbackPool
from test_loads import ask, busy, mean, set_loads


@contextlib.contextmanager
def pool_of(count, loads):
    pool = LoopbackPool()
    pool.machines = tuple(f"n{number}" for number in range(1, int(count) + 1))
    with contextlib.closing(pool):
        start = time.monotonic()
        pool.up()
        print(f"{count} machines are up after {time.monotonic() - start:.1f} s", flush=True)
        if loads != "auto":
            set_loads(pool, loads)
        yield pool


def time_to_agree(pool, living, at_work, tolerance):
    start = time.monotonic()
    truth = len(set(living) & set(at_work)) / len(living)
    worst = 0
    while time.monotonic() < start + 60:
        found = [mean(pool, machine) for machine in living]
        error = max(abs(load - truth) for _, load in found)
        worst = max(worst, error)
        if error <= tolerance and all(count == len(living) for count, _ in found):
            return (f"all {len(living)} agree on {truth:.4f} to within {error:.6f} after {time.monotonic() - start:.1f} s;"
                    f" the worst error meanwhile was {worst:.3f}")
        time.sleep(0.25)
    return f"no agreement within a minute; the error is {error:.3f}"


def ring(count, scheme="symmetric"):
    tolerance = 0.01 if scheme == "jelasity" else 1e-5
    chance = random.Random(1)
    with pool_of(count, "auto" if scheme == "symmetric" and int(count) > 32 else scheme) as pool:
        machines = pool.machines
        print("at first,", time_to_agree(pool, machines, [], tolerance), flush=True)
        at_work = chance.sample(machines[1:], len(machines) // 5)
        with busy(pool, at_work):
            print("with a fifth at work,", time_to_agree(pool, machines, at_work, tolerance), flush=True)
            before = [ask(pool, machine)["RING"][0] for machine in machines]
            time.sleep(10)
            after = [ask(pool, machine)["RING"][0] for machine in machines]
            rounds, messages = (sum(int(late[i]) - int(early[i]) for early, late in zip(before, after)) for i in (1, 2))
            print(f"a machine sends {messages / rounds:.1f} messages a round", flush=True)
            dead = chance.sample(machines[1:], len(machines) // 10)
            for machine in dead:
                for daemon in DAEMONS:
                    os.kill(pool.pid(machine, daemon), signal.SIGKILL)
            living = [machine for machine in machines if machine not in dead]
            print("with a tenth killed,", time_to_agree(pool, living, at_work, tolerance), flush=True)


def idle(count, loads="auto"):
    def nanoseconds(pool, daemon):
        return sum(int((task / "schedstat").read_text().split()[0])
                   for machine in pool.machines for task in Path(f"/proc/{pool.pid(machine, daemon)}/task").iterdir())

    window = 60
    with pool_of(count, loads) as pool:
        time.sleep(45)
        before = {daemon: nanoseconds(pool, daemon) for daemon in DAEMONS}
        time.sleep(window)
        parts = {daemon: (nanoseconds(pool, daemon) - before[daemon]) / 1e9 / window / int(count) for daemon in DAEMONS}
    print(f"{sum(parts.values()):.3%} of a core for each machine:", *(f"{name} {part:.3%}" for name, part in parts.items()))


def placing():
    """What one more task adds to a simulation: its placement, its start and end, and the simulator's own work."""
    def seconds(tasks):
        scenario = f"MACHINE m count=5000 cpus=2\nMACHINE f count=5000 speed=2\nTASKS {tasks} cpu=exp:0.05 every=0.00001\n"
        start = time.monotonic()
        subprocess.run([BIN / "lbc", "sim", "-", "--policy", "default"], input=scenario, text=True, check=True,
                       stdout=subprocess.DEVNULL)
        return time.monotonic() - start

    each = statistics.median((seconds(60_000) - seconds(10_000)) / 50_000 for _ in range(3))
    print(f"{each * 1e6:.1f} us for each task among 10,000 machines")


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (ring, idle, placing)}
    if len(sys.argv) < 2 or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    benchmarks[sys.argv[1]](*sys.argv[2:])
