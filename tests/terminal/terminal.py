"""Drives an interactive shell on a real pseudo-terminal. LBSH names the program."""

import fcntl
import os
import pty
import re
import select
import struct
import tempfile
import termios
import time
import unittest
from pathlib import Path

CONTROL = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]|[\r\a]")
PATIENCE = float(os.environ.get("PATIENCE", 60))
PROGRAM = Path(os.environ["LBSH"]).absolute()


class TerminalTest(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.environment = {
            "PATH": f"{PROGRAM.parent}:/usr/bin:/bin",
            "HOME": str(self.home),
            "TERM": "xterm",
            "LANG": "C.UTF-8",
            "PS1": "ready$? ",
        }
        self.running = set()

    def start(self, *options, prompt="ready0 "):
        """Starts another shell, which the other methods then talk to."""
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.chdir(self.home)
            os.execvpe("env", ["env", "--default-signal", PROGRAM, *options], self.environment)
        self.resize(24, 500)
        self.running.add(self.pid)
        self.addCleanup(self.hang_up, self.pid, self.terminal)
        self.unread = b""
        self.expect(prompt)
        return self.pid, self.terminal

    def switch_to(self, shell):
        self.pid, self.terminal = shell

    def hang_up(self, pid, terminal):
        os.close(terminal)
        if pid in self.running:
            os.waitpid(pid, 0)

    def resize(self, rows, columns):
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def send(self, keys):
        os.write(self.terminal, keys.encode())

    def expect(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not (match := re.search(pattern.encode(), text := CONTROL.sub(b"", self.unread), re.S)):
            ready = select.select([self.terminal], [], [], max(0, deadline - time.monotonic()))[0]
            self.assertTrue(ready, f"waited for {pattern!r} and saw {text!r}")
            self.unread += os.read(self.terminal, 4096)
        self.unread = text[match.end() :]

    def enter(self, line, output="", status=0):
        self.send(line + "\r")
        self.expect(f"\n{output}ready{status} ")

    def start_job(self, line):
        """The job has to print 'started' once it has the terminal."""
        self.send(line + "\r")
        self.expect("\nstarted\n")

    def await_files(self, *names):
        deadline = time.monotonic() + PATIENCE
        while missing := [name for name in names if not (self.home / name).exists()]:
            self.assertLess(time.monotonic(), deadline, f"waited for {missing}")
            time.sleep(0.01)

    def exit_status(self):
        self.running.remove(self.pid)
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
