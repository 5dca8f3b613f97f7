#!/usr/bin/env python3
"""Runs pool tests: run.py [--ordinary-user] NAME...

Exits with 77, which CTest shows as a skip, if every test was skipped.
"""

import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest

sys.dont_write_bytecode = True

import harness

SKIPPED = 77


def run_as_nobody(names):
    """From a copy, since the checkout may be closed to others."""
    if os.geteuid() != 0:
        print("skipped: only root can change to another user")
        return SKIPPED
    nobody = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory(prefix="lbsh-test-") as copy:
        shutil.copytree(harness.BIN, f"{copy}/bin")
        shutil.copytree(harness.TESTS / "pool", f"{copy}/tests/pool")
        subprocess.run(["chmod", "-R", "a+rX", copy], check=True)
        return subprocess.run(["python3", f"{copy}/tests/pool/run.py", *names], cwd=copy, check=False,
                              env={"PATH": "/usr/bin:/bin", "LBSH_BIN": f"{copy}/bin"},
                              user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[]).returncode


def heed_signals():
    """Under & or nohup these are ignored, and every shell and task of a test would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU):
        signal.signal(number, signal.SIG_DFL)


def main(arguments):
    heed_signals()
    if arguments[:1] == ["--ordinary-user"]:
        return run_as_nobody(arguments[1:])
    result = unittest.TextTestRunner(verbosity=2).run(unittest.defaultTestLoader.loadTestsFromNames(arguments))
    if not result.wasSuccessful():
        return 1
    return SKIPPED if result.testsRun == 0 else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
