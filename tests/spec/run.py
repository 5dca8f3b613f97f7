#!/usr/bin/env python3
"""Run the cases in *.spec under a shell.

A case is a line `## name`, a script, and then any of these lines:

    -- out            the lines that follow are its exact standard output (default: none)
    -- err TEXT       its standard error contains TEXT (default: it is empty)
    -- status N       its exit status (default: 0)
    -- as sh          only in POSIX mode;  -- as lbsh  only outside it (default: both)
    -- stdin          the script comes through a pipe instead of from a file
    -- differs SHELL… with --peer, these shells are known to give something else

Those that stand before the first case hold for all in the file. The script runs in an empty folder, and
$SH starts the same shell again.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Case:
    name: str
    script: bytes = b""
    out: bytes = b""
    notes: dict = field(default_factory=dict)


def read_cases(path):
    cases, section = [Case("")], None
    for number, line in enumerate(path.read_bytes().splitlines(keepends=True), 1):
        if line.startswith(b"## "):
            cases.append(Case(f"{path.name}:{number} {line[3:].decode().strip()}", notes=dict(cases[0].notes)))
            section = "script"
        elif line.startswith(b"-- "):
            key, _, value = line[3:].decode().strip().partition(" ")
            if key not in ("out", "err", "status", "as", "stdin", "differs"):
                sys.exit(f"{path.name}:{number}: unknown line '-- {key}'")
            cases[-1].notes[key] = value
            section = "out" if key == "out" else None
        elif section:
            setattr(cases[-1], section, getattr(cases[-1], section) + line)
    for case in cases:
        case.out = case.out.rstrip(b"\n") + b"\n" if case.out.strip(b"\n") else b""
    return cases[1:]


def run(case, shell, options, environment):
    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve()
        (root / "work").mkdir()
        (root / "script").write_bytes(case.script)
        piped = "stdin" in case.notes
        env = {"PATH": "/usr/bin:/bin", "HOME": str(root), "LC_ALL": "C.UTF-8", "SH": str(shell), **environment}
        # Files, not pipes, so that a job left behind does not keep the case waiting.
        with open(root / "out", "wb") as out, open(root / "err", "wb") as err:
            process = subprocess.Popen(
                ["env", "--default-signal", shell, *options, *([] if piped else ["../script"])],
                cwd=root / "work", env=env, stdin=subprocess.PIPE, stdout=out, stderr=err,
                start_new_session=True, umask=0o022,
            )
        try:
            process.communicate(case.script if piped else b"", timeout=120)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
        return process.wait(), (root / "out").read_bytes(), (root / "err").read_bytes()


def judge(case, result, peer):
    status, out, err = result
    wanted_status, wanted_err = int(case.notes.get("status", 0)), case.notes.get("err")
    if peer:  # the wording of a message, and which status an error gives, are each shell's own
        fits = bool(err) == (wanted_err is not None) and (bool(status) == bool(wanted_status) if err else status == wanted_status)
    else:
        fits = status == wanted_status and (not err if wanted_err is None else bool(err) and wanted_err.encode() in err)
    if fits and out == case.out:
        return None
    return f"  wanted status {wanted_status}, out {case.out!r}, err {wanted_err!r}\n  got    status {status}, out {out[:2000]!r}, err {err[:500]!r}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shell")
    parser.add_argument("files", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("*.spec")))
    parser.add_argument("--peer", choices=["sh", "lbsh"], help="another shell stands in for this mode")
    parser.add_argument("--keep-env", nargs="+", default=[], metavar="NAME", help="pass these variables on")
    arguments = parser.parse_args()
    program = Path(shutil.which(arguments.shell) or parser.error(f"no shell {arguments.shell}")).absolute()
    environment = {name: os.environ[name] for name in arguments.keep_env}
    # Every case also runs with a fork for each $( ), which must make no difference.
    modes = [(name, options) for name in ("lbsh", "sh") for options in ([], ["-o", "forkall"])]
    if arguments.peer:
        modes = [(arguments.peer, [])]
    runs = [
        (case, name, options)
        for path in arguments.files
        for case in read_cases(path)
        for name, options in modes
        if case.notes.get("as", name) == name and program.name not in case.notes.get("differs", "").split()
    ]
    with tempfile.TemporaryDirectory() as links, ThreadPoolExecutor(4) as threads:
        for name in ("lbsh", "sh"):
            Path(links, name).symlink_to(program)
        results = threads.map(lambda each: run(each[0], Path(links, each[1]), each[2], environment), runs)
        failed = 0
        for (case, name, options), result in zip(runs, results):
            if problem := judge(case, result, arguments.peer):
                failed += 1
                print(f"FAIL {case.name} [{' '.join([name, *options])}]\n{problem}", flush=True)
    print(f"{len(runs) - failed} passed, {failed} failed")
    sys.exit(1 if failed or not runs else 0)


if __name__ == "__main__":
    main()
