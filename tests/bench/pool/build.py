#!/usr/bin/env python3
"""Measures make -j SHELL=lbsh, and lbsh against srun. docs/tools.md and docs/slurm.md have the figures.

usage: build.py [make] [slurm]     (both need root)
"""

import contextlib
import random
import statistics
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "pool"))

from harness import HostPool
from peers import PeerPool

FILES = 32
CORES = 0.4
MAKEFILE = "CFLAGS = -O2\nprogram: $(patsubst %.c,%.o,$(wildcard *.c))\n\t$(CC) -o $@ $^\n"


def seconds(pool, *argv):
    began = time.perf_counter()
    result = pool.run(argv, patience=600)
    assert result.returncode == 0, result.stderr
    return time.perf_counter() - began


def write_project(folder):
    chance = random.Random(1987)
    for number in range(FILES):
        text = "#include <stdio.h>\n#include <string.h>\n" + "int main(void) { return 0; }\n" * (number == 0)
        for function in range(chance.randint(6, 12)):
            steps = "".join(f"    if (a[i] % {chance.randint(3, 99)}) s += a[i ^ {step}] * {chance.randint(3, 999)};"
                            f' else printf("%d", s >>= {step % 5});\n' for step in range(12))
            text += f"int f{number}_{function}(int* a, int n) {{\n  int s = 0;\n  for (int i = 0; i < n; ++i) {{\n{steps}  }}\n  return s;\n}}\n"
        (folder / f"{number:02}.c").write_text(text)
    (folder / "Makefile").write_text(MAKEFILE)


def make():
    with contextlib.closing(HostPool(("a", "b", "c", "d"), cores=CORES)) as pool:
        write_project(pool.work)

        def cpu_seconds():
            return sum(float(pool.testbed("cpu", host)) for host in pool.machines)

        def build(*options):
            took = seconds(pool, "make", "-sB", *options)
            return took, {path.name: path.read_bytes() for path in pool.work.glob("*.o")}

        alone, expected = min(build(), build("-j16"), key=lambda outcome: outcome[0])
        print(f"one host: {alone:.2f} s")
        pool.up()
        for name in ("a new pool", "again", "again"):
            before = cpu_seconds()
            took, objects = build("-j16", "SHELL=lbsh")
            busy = (cpu_seconds() - before) / (took * CORES * len(pool.machines))
            assert objects == expected
            print(f"four hosts, {name}: {took:.2f} s, {alone / took:.2f} times as fast, {busy:.0%} busy")


def slurm():
    with contextlib.closing(PeerPool("slurm", "/usr/sbin/slurmd")) as pool:
        pool.env["SLURM_CONF"] = str(pool.config)
        print(f"lbc up --slurm 2: {seconds(pool, 'lbc', 'up', '--slurm', '2', '--', '--exclude=a'):.2f} s")
        job = pool.run(["squeue", "-h", "-o%i"]).stdout.strip()
        for name, count, command in (("lbsh", 500, "LB_ON=b /bin/true"), ("srun", 20, f"srun --jobid={job} --overlap -N1 -n1 -wb /bin/true")):
            took = statistics.median(seconds(pool, "lbsh", "-c", f"{command}\n" * count) for _ in range(3))
            print(f"{name}: {took / count * 1000:.2f} ms a command")


if __name__ == "__main__":
    for measurement in sys.argv[1:] or ("make", "slurm"):
        {"make": make, "slurm": slurm}[measurement]()
