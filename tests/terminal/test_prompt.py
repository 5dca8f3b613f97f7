"""The interactive shell, on a real pseudo-terminal. LBSH names the program."""

import os
import pty
import re
import select
import signal
import tempfile
import time
import unittest

CONTROL = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]|\r")
PATIENCE = 60


class PromptTest(unittest.TestCase):
    def setUp(self):
        home = self.enterContext(tempfile.TemporaryDirectory())
        program = os.path.abspath(os.environ["LBSH"])
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.chdir(home)
            env = {"PATH": "/usr/bin:/bin", "HOME": home, "TERM": "xterm", "LANG": "C.UTF-8", "PS1": "ready$? "}
            os.execvpe("env", ["env", "--default-signal", program], env)
        self.unread = b""
        self.addCleanup(self.hang_up)
        self.expect("ready0 ")

    def hang_up(self):
        os.close(self.terminal)
        if self.pid:
            os.waitpid(self.pid, 0)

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
        self.send(line + "\n")
        self.expect(f"\n{output}ready{status} ")

    def start_job(self, line):
        """The job has to print 'started' once it has the terminal."""
        self.send(line + "\n")
        self.expect("\nstarted\n")

    def exit_status(self):
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        self.pid = 0
        return status

    def test_editing_and_recall(self):
        self.enter("cho é€\x7fx\x01e", "éx\n")
        self.enter("\x1b[A!", "éx!\n")
        self.enter("set -o vi")
        self.enter("echo abc\x1bhx", "ac\n")

    def test_a_command_of_several_lines_is_one_entry(self):
        self.send("for i in 1 2\n")
        self.expect("> ")
        self.enter("do echo n$i; done", "n1\nn2\n")
        self.enter("\x1b[A", "n1\nn2\n")

    def test_errors_do_not_end_the_shell(self):
        self.enter("fi", ".*expected a command, but found 'fi'\n", 2)
        self.enter(": ${u?gone}; echo never", "[^\n]*u: gone\n", 1)
        self.enter("exec no-such-program", ".*not found\n", 127)
        self.enter("kill $$; kill -QUIT $$; kill -TSTP $$")

    def test_ctrl_c_drops_what_is_being_typed(self):
        self.send("if true\n")
        self.expect("> ")
        self.send("then echo never")
        self.expect("never")
        self.send("\x03")
        self.expect(r"\^C\nready130 ")
        self.enter("echo next", "next\n")

    def test_ctrl_c_ends_the_whole_line(self):
        for command in ("while :; do :; done", "read v", "v=$(while :; do :; done)", "mkfifo p; : <p"):
            with self.subTest(command):
                self.start_job(f"(echo started; {command}); echo never")
                self.send("\x03")
                self.expect(r"\^C\nready130 ")
        for command in ("while :; do :; done", "read v", "wait"):
            with self.subTest("in the shell itself: " + command):
                self.start_job(f"sleep 100 & echo; echo started; {command}; echo never")
                self.send("\x03")
                self.expect(r"\^C\nready130 ")
                self.enter("kill $!; wait", ".*")

    def test_stop_and_resume(self):
        self.start_job("(echo started; exec cat) | cat")
        self.send("\x1a")
        self.expect(r"\[1\] \+ Stopped +\( echo started; exec cat \) \| cat\nready148 ")
        self.enter("exit", "There are stopped jobs.\n", 148)
        self.send("fg\n")
        self.expect(r"\| cat\n")
        self.send("typed\n")
        self.expect("typed\ntyped\n")
        self.send("\x04")
        self.expect("ready0 ")

    def test_a_background_job_that_reads_is_stopped_and_reported(self):
        self.enter("set -b")
        self.send("cat &\n")
        self.expect(r"\[1\] \+ Stopped \(SIGTTIN\) +cat\n")
        self.send("kill %1\n")
        self.expect("Terminated +cat\n")

    def test_the_modes_of_a_killed_job_are_undone(self):
        self.enter("before=$(stty -g)")
        self.enter("sh -c 'stty raw -echo; kill -KILL $$'", "Killed\n", 137)
        self.enter('[ "$(stty -g)" = "$before" ]')

    def test_end_of_input(self):
        self.enter("set -o ignoreeof")
        self.send("\x04")
        self.expect('Use "exit".*ready0 ')
        self.enter("set +o ignoreeof; (exit 3)", status=3)
        self.send("\x04")
        self.assertEqual(self.exit_status(), 3)

    def test_hang_up(self):
        os.kill(self.pid, signal.SIGHUP)
        self.assertEqual(self.exit_status(), -signal.SIGHUP)


if __name__ == "__main__":
    unittest.main()
