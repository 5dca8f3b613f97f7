#!/usr/bin/env python3
"""Measures dispatch and pipes beside ssh and srun. docs/transport-performance.md has the figures.

usage: transport.py [dispatch] [cost] [pipes] [delay]     (needs root, and the packages of tests/peers)
"""

import contextlib
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "pool"))

from harness import TESTS, HostPool, finish, wait_until

REPEATS = 5
DELAY_MS = 10
LINK_RATE = 125e6
# The clock is read on the origin, so that entering the host is not counted.
STOPWATCH = """import subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
print(time.perf_counter() - began)"""
# The same, with a controlling terminal for the command.
STOPWATCH_AT_TERMINAL = """import pty, sys, time
began = time.perf_counter()
assert pty.spawn(sys.argv[1:]) == 0
print(time.perf_counter() - began)"""


@contextlib.contextmanager
def hosts():
    with contextlib.closing(HostPool()) as pool:
        pool.up()
        yield pool


def start_peer(pool, name):
    env = {key: pool.env[key] for key in ("PATH", "TESTBED")}
    return subprocess.check_output([TESTS / "peers", name], env=env, text=True).strip()


@contextlib.contextmanager
def warm_ssh(pool):
    """Gives the command that reaches a host through a ControlMaster."""
    ssh = ["ssh", "-F", start_peer(pool, "ssh"), "-c", "aes128-gcm@openssh.com", "-S", f"{pool.root}/ssh-%h"]
    masters = [pool.start([*ssh, "-MN", host]) for host in pool.machines[1:]]
    try:
        wait_until(lambda: all((pool.root / f"ssh-{host}").exists() for host in pool.machines[1:]), "ssh is warm")
        yield shlex.join(ssh)
    finally:
        for master in masters:
            master.terminate()
            finish(master)


def seconds(pool, argv, stopwatch=STOPWATCH):
    result = pool.run([sys.executable, "-S", "-c", stopwatch, *argv], patience=600)
    assert result.returncode == 0, result.stderr
    return float(result.stdout)


def race(pool, runners, repeats=REPEATS, stopwatch=STOPWATCH):
    """The median seconds of each command line. They take turns, so that all meet the same noise."""
    rounds = [{name: seconds(pool, argv, stopwatch) for name, argv in runners.items()} for _ in range(repeats)]
    return {name: statistics.median(each[name] for each in rounds) for name in runners}


def loops(shell, command, count, in_flight=1):
    one = f"i=0; while [ $((i += 1)) -le {count // in_flight} ]; do {command} || exit; done"
    return [shell, "-c", one if in_flight == 1 else f"{one} & " * in_flight + "wait"]


def ways_to_run(command, ssh):
    return {"ssh": ("dash", f"{ssh} b {command}"),
            "lbsh, LB_ON=b": ("lbsh", f"LB_ON=b {command}"),
            "lbsh, LB_ON=any": ("lbsh", f"LB_ON=any {command}"),
            "lbrun --on b": ("dash", f"lbrun --on b {command}"),
            "lbrun --on any": ("dash", f"lbrun --on any {command}")}


def dispatch():
    with hosts() as pool, warm_ssh(pool) as ssh:
        for title, command, count, in_flight in (("/bin/true", "/bin/true", 200, 1),
                                                 ("/bin/true at a terminal", "/bin/true", 200, 1),
                                                 ("/bin/true, four in flight", "/bin/true", 200, 4),
                                                 ("/bin/true with 1,000 arguments", "/bin/true $words", 40, 1)):
            pool.env["words"] = " ".join(f"word{number}" for number in range(1000)) * ("$words" in command)
            ways = ways_to_run(command, ssh) | {"local": ("dash", command)}
            times = race(pool, {name: loops(*way, count, in_flight) for name, way in ways.items()},
                         stopwatch=STOPWATCH_AT_TERMINAL if "terminal" in title else STOPWATCH)
            print(title)
            for name, took in times.items():
                print(f"  {took / count * 1e3:6.2f} ms {count / took:6.0f}/s {times['ssh'] / took:5.1f} x ssh  {name}")
        pool.env.pop("words")
        allocation = ["env", f"SLURM_CONF={start_peer(pool, 'slurm')}", "salloc", "-Q", "-N3", "-O"]
        for in_flight in (1, 4):
            stopwatch = [sys.executable, "-S", "-c", STOPWATCH]
            steps = loops("dash", "srun --overlap -N1 -n1 -w b /bin/true", 40, in_flight)
            took = float(pool.run(allocation + stopwatch + steps).stdout)
            print(f"{took / 40 * 1e3:.1f} ms {40 / took:.0f}/s  srun in an allocation, {in_flight} in flight")


def cost():
    count = 1000
    with hosts() as pool:
        (pool.work / "in").write_text("b\na\n")
        for shell, command in (("dash", "/bin/true"), ("lbsh", "LB_ON=b /bin/true"), ("lbsh", "LB_ON=any /bin/true"),
                               ("dash", "sort in >out"), ("lbsh", "LB_ON=any sort in >out")):
            def used():
                return [float(pool.testbed("cpu", host)) for host in pool.machines]

            def once():
                before = used()
                assert pool.run(loops(shell, command, count)).returncode == 0
                origin, *others = (after - earlier for after, earlier in zip(used(), before))
                return origin, sum(others)

            origin, receivers = (statistics.median(each) / count * 1e3 for each in zip(*(once() for _ in range(3))))
            print(f"CPU: origin {origin:.2f} ms, receiver {receivers:.2f} ms  {shell}: {command}")


def streams(ssh, size):
    writer, reader = f"dd if=/dev/zero bs=64k count={size // 65536} status=none", "dd of=/dev/null bs=64k status=none"
    for source, sink in (("a", "b"), ("b", "a"), ("b", "c")):
        def pipeline(prefix):
            return " | ".join(("" if host == "a" else prefix.format(host)) + stage
                              for host, stage in ((source, writer), (sink, reader)))

        yield f"{source} to {sink}", {"ssh": ["dash", "-c", pipeline(ssh + " {} ")],
                                      "lbsh": ["lbsh", "-c", pipeline("LB_ON={} ")],
                                      "lbrun": ["dash", "-c", pipeline("lbrun --on {} ")]}


def compare_streams(pool, ssh, size):
    for title, runners in streams(ssh, size):
        times = race(pool, runners, 3)
        rates = ", ".join(f"{name} {size / took / 1e6:.0f} MB/s ({times['ssh'] / took:.2f})" for name, took in times.items())
        print(f"{size >> 20} MiB from {title}: {rates}")


def pipes():
    with hosts() as pool, warm_ssh(pool) as ssh:
        for size in (1 << 20, 512 << 20):
            compare_streams(pool, ssh, size)


@contextlib.contextmanager
def slow_link(pool, host):
    command = [sys.executable, Path(__file__).with_name("slow_link.py"), host, str(DELAY_MS), str(LINK_RATE)]
    with subprocess.Popen(["ip", "netns", "exec", f"{pool.env['TESTBED']}-switch", *command], stdout=subprocess.PIPE) as link:
        try:
            assert link.stdout.readline(), "the link could not be made"
            yield
        finally:
            link.terminate()
            link.wait()
            pool.testbed("heal", host)


def delay():
    count = 20
    with hosts() as pool, slow_link(pool, "b"), warm_ssh(pool) as ssh:
        pool.configure("a", "send", "PLACEMENT\nMACHINE b")
        (pool.work / "in").write_text("b\na\n")
        wait_until(lambda: pool.sh("LB_ON=any printenv LB_MACHINE").stdout == "b\n", "b is used")
        ways = ways_to_run("/bin/true", ssh) | {"lbsh, LB_ON=any sort in >out": ("lbsh", "LB_ON=any sort in >out"),
                                                "lbsh, echo | LB_ON=b cat": ("lbsh", "echo | LB_ON=b cat")}
        for name, took in race(pool, {name: loops(*way, count) for name, way in ways.items()}, 3).items():
            print(f"{took / count * 1e3:5.1f} ms, {took / count * 1e3 / (2 * DELAY_MS):.2f} round trips  {name}")
        pool.restore()
        compare_streams(pool, ssh, 128 << 20)


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (dispatch, cost, pipes, delay)}
    if not set(sys.argv[1:]) <= set(benchmarks):
        sys.exit(__doc__)
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name]()
