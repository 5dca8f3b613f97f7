#!/usr/bin/env python3
"""Runs one burst under every policy on unequal test hosts, for docs/papers.md. It needs root.

usage: policies.py [POLICY...]
"""

import sys

sys.dont_write_bytecode = True

from placement import BURSTS, CAPACITY, UNEQUAL, burst, hosts, seconds, started
from test_policies import POLICIES


def ratio_to_ideal(policy, milliseconds, count):
    with started(hosts(UNEQUAL)) as pool:
        path = pool.dir / "lb.config.send"
        path.write_text(path.read_text().replace("PLACEMENT\n", f"PLACEMENT\n    POLICY {policy}\n"))
        pool.lbc("reconfig")
        return seconds(pool, burst([milliseconds] * count)) / (count * milliseconds / 1000 / CAPACITY)


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(POLICIES):
        sys.exit(__doc__)
    for each in sys.argv[1:] or POLICIES:
        print(f"| `{each}` |", " | ".join(f"{ratio_to_ideal(each, *jobs):.2f}" for jobs in BURSTS.values()), "|", flush=True)
