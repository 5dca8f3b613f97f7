#!/usr/bin/env python3
"""Repeats the papers' experiments with `lbc sim`, and prints the tables of docs/papers.md.

usage: papers.py [nlba] [schneider] [etoom] [baglets]
A cell "a / b" has the paper's figure, and then this program's.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "pool"))

from harness import BIN

SEEDS = range(1, 6)
RING = 65536


def sim(*words, scenario=None):
    return json.loads(subprocess.run([BIN / "lbc", "sim", "--json", *map(str, words)], input=scenario, text=True,
                                     stdout=subprocess.PIPE, check=True).stdout)


def table(*headings):
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def nlba():
    table("Table", "CPU in use, %", "Node", "Its priority")
    for number, cpu, priority in ((1, "91,86,56,83,80,92", 4.4), (2, "81,93,42,76,86,94,71,65,42,89,97,78,69,42,84", 5.8)):
        found = sim("choose", "--policy", "nlba", "--cpu", cpu)
        row(number, cpu, f"3 / {found['node']}", f"{priority} / {found['priorities'][found['node'] - 1]}")


def schneider():
    longest = 0

    def run(scheme, nodes, churn=0, seed=1):
        nonlocal longest
        start = time.monotonic()
        found = sim("aggregate", "--scheme", scheme, "--bits", 16, "--nodes", nodes, "--churn", churn, "--seed", seed)
        longest = max(longest, time.monotonic() - start)
        return found

    def cycles(found):
        return next(number for number, sd in enumerate(found["sd_by_cycle"], 1) if sd < 1)

    table("Nodes", "Symmetric: cycles", "last SD", "Jelasity: cycles", "last SD")
    parts = (1, 0.9, 0.8, 0.7, 0.6, *(0.5 ** power for power in range(1, 8)))
    needed = (10, 10, 10, 11, 11, 11, 12, 13, 14, 15, 15, 16)
    left = (.00164, .00323, .00340, .00356, .00375, .00398, .00816, .01531, .02804, .05151, .08852, .16206)
    for part, their_cycles, their_sd in zip(parts, needed, left):
        ring, gossip = (run(scheme, int(part * RING)) for scheme in ("symmetric", "jelasity"))
        row(f"{int(part * RING):,}", f"{their_cycles} / {cycles(ring)}", f"0 / {ring['sd_by_cycle'][-1]:g}",
            f"6 / {cycles(gossip)}", f"{their_sd:.5f} / {gossip['sd_by_cycle'][-1]:.5f}")

    schemes = ("symmetric", "asymmetric", "jelasity")
    for figure, rows in {
        "messages": {RING: (1966080, 1048576, 2097152), RING // 8: (243900, 137895, 212992),
                     RING // 16: (122160, 72501, 98304)},
        "hops": {RING: (10010284, 9093510, 11009573), RING // 32: (313577, 291108, 177163)},
    }.items():
        table(f"Nodes ({figure})", *map(str.title, schemes))
        for nodes, theirs in rows.items():
            row(f"{nodes:,}", *(f"{count:,} / {run(scheme, nodes)[figure]:,}" for scheme, count in zip(schemes, theirs)))

    table("Churn, %", *map(str.title, schemes))
    for churn, theirs in {0: (0, 6.71, 0.00165), 1: (0.79, 6.59, 2.9), 2: (0.6, 6.7, 4.1), 5: (1.27, 7.17, 6.34),
                          10: (1.74, 7.52, 8.75), 20: (2.64, 8.13, 11.9), 30: (3.4, 8.83, 14.57), 50: (4.2, 9.78, 16.81),
                          60: (6.12, 11.7, 20.64), 80: (5.93, 11.64, 20.6), 100: (6.03, 11.74, 20.62)}.items():
        row(churn, *(f"{sd:g} / {mean(run(scheme, 2048, churn, seed)['sd_by_cycle'][-1] for seed in SEEDS):.2f}"
                     for scheme, sd in zip(schemes, theirs)))
    table("Churn in a full ring, %", *map(str.title, schemes))
    for churn in (1, 10, 50):
        row(churn, *(f"{run(scheme, RING, churn)['sd_by_cycle'][-1]:.2f}" for scheme in schemes))
    print(f"\nThe longest run took {longest:.1f} s.")


def etoom():
    """Time runs 20 times as fast as in the thesis, whose load reports come every 20 s and not every second."""
    seconds = 3600 / 20
    policies = ("dba", "edba-cpu", "edba-pm")
    cases = {("equal", "constant"): (18000, 45, 15.5), ("equal", "variable"): (20000, 62.9, 17.2),
             ("unequal", "constant"): (18000, 34.6, 28.5), ("unequal", "variable"): (32000, 32, 34.24)}
    for load in (0.9, 1.2):
        table(f"Load {load:.0%}", *(f"`{policy}`" for policy in policies), "Less wait, `edba-cpu`", "More throughput, `edba-pm`")
        for (machines, arrivals), (tasks, less_wait, more_throughput) in cases.items():
            rates = [70 if machines == "equal" else 25 + 275 * number / 15 for number in range(16)]
            gap = f"{'exp:' if arrivals == 'variable' else ''}{3 * seconds / tasks}"
            scenario = "".join(f"MACHINE m{number} speed={rate / 70} group=g{number % 2}\n" for number, rate in enumerate(rates))
            scenario += 3 * f"TASKS {tasks // 3} cpu={load * sum(rates) / 70 * seconds / tasks} every={gap}\n"
            runs = [sim("-", "--policy", ",".join(policies), "--seed", seed, scenario=f"{scenario}UNTIL {seconds}\n")["policies"]
                    for seed in SEEDS[:1 if arrivals == "constant" else 3]]
            wait = [20 * mean(run[i]["mean_wait"] for run in runs) for i in range(3)]
            done = [mean(run[i]["finished"] for run in runs) for i in range(3)]
            row(f"{machines}, {arrivals}", *(f"{w:.1f} s, {d:,.0f}" for w, d in zip(wait, done)),
                f"{less_wait}% / {1 - wait[1] / wait[0]:.1%}", f"{more_throughput}% / {done[2] / done[0] - 1:.1%}")


def baglets():
    """Speeds are the clock rates. 50,000 primes take a minute on the fastest machine."""
    pool = "MACHINE a speed=0.85\nMACHINE b speed=1.4\nMACHINE c speed=2.69\nOWNER b busy=3\nNETWORK bandwidth=12.5e6\n"
    largest = 60 * 2.69
    ways = {"Round robin": ("round-robin", ""), "Static": ("hsweb", ""), "Dynamic": ("hsweb", "movable=20-40"),
            "Round robin, dynamic": ("round-robin", "movable=20-40")}
    for kind, cpu in (("Equal", largest), ("Unequal", f"{largest * 0.2 ** 1.5}-{largest}")):
        table(f"{kind} requests", *ways, "Gain of the last")
        gains = []
        for count in (3, 5, 10, 20, 30, 40):
            times = [mean(sim("-", "--policy", policy, "--seed", seed, scenario=(
                f"{pool}TASKS {count} cpu={cpu} bytes=1e4 waits=no move=1.5 {moving}\n"))["policies"][0]["makespan"]
                for seed in SEEDS) for policy, moving in ways.values()]
            gains.append(times[0] / times[-1] - 1)
            row(count, *(f"{each:.0f}" for each in times), f"{gains[-1]:.0%}")
        print(f"\nThe mean gain is {mean(gains):.0%}.")


if __name__ == "__main__":
    experiments = {each.__name__: each for each in (nlba, schneider, etoom, baglets)}
    if not set(sys.argv[1:]) <= set(experiments):
        sys.exit(__doc__)
    for name in sys.argv[1:] or experiments:
        experiments[name]()
