#!/usr/bin/env python3
"""Time the scripts in scripts/ under lbsh, dash and ksh93, side by side, and compare start-up."""

import argparse
import math
import os
import pty
import shutil
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

# The kernel does most of their work, so they are left out of the mean.
KERNEL_BOUND = {"globs", "spawning", "subshells"}
FUNCTION = """
function_%d() {
  # Reads its options, and reports them.
  name= verbose=no
  while [ $# -gt 0 ]; do
    case $1 in
      --name) name=${2:?"needs a value"}; shift 2 ;;
      -v | --verbose) verbose=yes; shift ;;
      *) printf '%%s: unknown option\\n' "$1" >&2; return 2 ;;
    esac
  done
  if [ -n "$name" ] && [ "$verbose" != yes ]; then echo "name is $name"; else ls -l "$HOME/$name" | wc -l; fi
}
"""


def make_inputs(folder, scale):
    shells = ["/bin/sh", "/bin/bash", "/usr/sbin/nologin"]
    records = (f"user{n}:x:{1000 + n}:100:User {n}:/home/user{n}:{shells[n % 3]}\n" for n in range(50000 * scale))
    (folder / "records").write_text("".join(records))
    (folder / "library").write_text("".join(FUNCTION % n for n in range(1000 * scale)))
    for d in range(20 * scale):
        (folder / f"tree/folder{d}").mkdir(parents=True)
        for f in range(100):
            (folder / f"tree/folder{d}/file{f}.{'cho'[f % 3]}").touch()


def timed(argv, folder, env):
    start = time.perf_counter()
    output = subprocess.run(argv, cwd=folder, env=env, stdout=subprocess.PIPE, check=True).stdout
    return time.perf_counter() - start, output


def best_times(shells, script, folder, env, arguments):
    words = ["-c", script.read_text()] if arguments.c else [script.resolve()]
    best, outputs = [math.inf] * len(shells), set()
    for _ in range(arguments.runs):
        for index, shell in enumerate(shells):
            seconds, output = timed([shell, *words], folder, env)
            best[index] = min(best[index], seconds)
            outputs.add(output)
    if len(outputs) != 1:
        raise SystemExit(f"{script.name}: the shells disagree: {outputs}")
    return best


def compare_start(shells, env):
    samples = {shell: [] for shell in shells}
    for _ in range(2000):
        for shell in shells:
            start = time.perf_counter()
            os.waitpid(os.posix_spawn(shell, [shell, "-c", ":"], env), 0)
            samples[shell].append(time.perf_counter() - start)
    print("| `-c :` (µs) |", *(f"{statistics.median(samples[s]) * 1e6:.0f} |" for s in shells), "|")
    peak = 'while read -r key kib _; do [ "$key" != VmHWM: ] || echo "$kib"; done </proc/$$/status'
    sizes = (statistics.median(int(timed([s, "-c", peak], "/", env)[1]) for _ in range(21)) for s in shells)
    print("| peak memory (KiB) |", *(f"{size} |" for size in sizes), "|")


def time_to_prompt(shell, home):
    env = {"PATH": "/usr/bin:/bin", "HOME": home, "TERM": "xterm", "PS1": "ready>", "HISTSIZE": "100000", "HISTFILE": f"{home}/history"}
    Path(env["HISTFILE"]).write_text("".join(f"make -C project/{n} check\n" for n in range(100000)))
    start = time.perf_counter()
    pid, terminal = pty.fork()
    if pid == 0:
        os.execve(shell, [shell, *(["--norc"] if shell.endswith("bash") else [])], env)
    times = []
    for wanted, keys in ((b"ready>", b"echo $((6 * 7))\r"), (b"42", b"")):
        seen = b""
        while wanted not in seen:
            seen += os.read(terminal, 4096)
        times.append(time.perf_counter() - start)
        os.write(terminal, keys)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    os.close(terminal)
    return times


def compare_prompt(shells, home):
    samples = [[time_to_prompt(shell, home) for _ in range(11)] for shell in shells]
    for index, label in enumerate(("first prompt", "first result")):
        medians = (statistics.median(each[index] for each in runs) * 1000 for runs in samples)
        print(f"| {label}, 100,000 lines of history (ms) |", *(f"{m:.1f} |" for m in medians), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lbsh")
    parser.add_argument("names", nargs="*", help="only these scripts")
    parser.add_argument("--runs", type=int, default=5, help="the best of this many counts")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the work")
    parser.add_argument("-c", action="store_true", help="pass the scripts with -c")
    parser.add_argument("--bash", action="store_true", help="the scripts in bash/, against bash")
    arguments = parser.parse_intermixed_args()
    scripts = Path(__file__).parent / ("bash" if arguments.bash else "scripts")
    peers = ["bash"] if arguments.bash else ["dash", "ksh93"]
    shells = [os.path.abspath(arguments.lbsh)]
    shells += [shutil.which(peer) or parser.error(f"{peer} is not installed") for peer in peers]

    print("| script | lbsh (ms) |", *(f"{peer} |" for peer in peers), "faster peer ÷ lbsh |")
    print("|---|" + "--:|" * (len(peers) + 2))
    ratios = []
    with tempfile.TemporaryDirectory() as name:
        env = {"PATH": "/usr/bin:/bin", "HOME": name, "LANG": "C.UTF-8", "SCALE": str(arguments.scale)}
        make_inputs(Path(name), arguments.scale)
        for script in sorted(scripts.glob("*.sh")):
            if arguments.names and script.stem not in arguments.names:
                continue
            times = best_times(shells, script, name, env, arguments)
            ratio = min(times[1:]) / times[0]
            if script.stem not in KERNEL_BOUND:
                ratios.append(ratio)
            label = script.stem + (" †" if script.stem in KERNEL_BOUND else "")
            print(f"| {label} |", *(f"{t * 1000:.1f} |" for t in times), f"{ratio:.2f} |", flush=True)
        if ratios:
            print(f"| **geometric mean**, without † |{' |' * len(shells)} **{statistics.geometric_mean(ratios):.2f}** |")
        if not arguments.names:
            compare_prompt(shells, name) if arguments.bash else compare_start(shells, env)


if __name__ == "__main__":
    main()
