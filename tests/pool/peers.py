"""Test hosts on which tests/peers has started sshd or Slurm."""

import contextlib
import subprocess
import unittest
from pathlib import Path

from harness import TESTS, HostPool, state_of


class PeerPool(HostPool):
    def __init__(self, service, daemon, machines=None):
        if not Path(daemon).exists():
            raise unittest.SkipTest(f"{daemon} is not installed")
        super().__init__(machines)
        self.service = service
        try:
            self.config = self.start_peers()
        except subprocess.CalledProcessError:
            self.remove()
            raise

    def start_peers(self):
        env = {name: self.env[name] for name in ("PATH", "TESTBED")}
        return Path(subprocess.run([TESTS / "peers", self.service], env=env, check=True, text=True,
                                   stdout=subprocess.PIPE).stdout.strip())

    def programs(self, host, but):
        names = []
        for pid in self.testbed("pids", host).split():
            with contextlib.suppress(OSError):
                names += [Path(f"/proc/{pid}/comm").read_text().strip()] if state_of(pid) else []
        return sorted(name for name in names if name not in but)
