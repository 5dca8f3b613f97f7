"""Remote commands at a terminal, under an interactive shell's job control."""

import fcntl
import os
import re
import select
import signal
import struct
import termios

from harness import PATIENCE, PoolTest, state_of, wait_until

CONTROL_C, CONTROL_D, CONTROL_Z = "\x03", "\x04", "\x1a"


class Terminal(PoolTest):
    def open(self, *arguments):
        self.master, slave = os.openpty()
        self.resize(24, 80)
        self.shell = self.pool.start(["setsid", "--ctty", "lbsh", *arguments], start_new_session=False,
                                     env={"PS1": "READY ", "TERM": "dumb"},
                                     stdin=slave, stdout=slave, stderr=slave)
        os.close(slave)
        self.unread = ""
        self.addCleanup(self.hang_up)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
        self.master = None
        self.shell.wait(PATIENCE)
        wait_until(lambda: not self.pool.strays(), "no task is left")

    def resize(self, rows, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys):
        os.write(self.master, keys.encode())

    def expect(self, pattern):
        """Returns everything that was shown up to the end of the match."""
        while not (match := re.search(pattern, self.unread)):
            self.assertTrue(select.select([self.master], [], [], PATIENCE)[0], f"{pattern!r}: {self.unread!r}")
            self.unread += os.read(self.master, 65536).decode()
        shown, self.unread = self.unread[:match.end()], self.unread[match.end():]
        return shown

    def script(self, script):
        """The shell stays, so that the terminal does."""
        self.open("-c", f"{script}; echo END; exec sleep 600")

    def command(self, line):
        self.expect("READY ")
        self.type(line + "\n")

    def test_the_task_has_a_terminal_where_the_command_had_one(self):
        self.script("LB_ON=n2 sh -c 'for n in 0 1 2; do test -t $n; echo $?; done' 2>/dev/null")
        self.assertEqual(self.expect("END"), "0\r\n0\r\n1\r\nEND")

    def test_one_keeper_serves_tasks_with_and_without_a_terminal_in_turn(self):
        task = "LB_ON=n2 sh -c 'echo $PPID $( (: </dev/tty) 2>/dev/null && echo with || echo without)'"
        (self.work / "task").write_text(task)
        self.script(f"for i in 1 2 3 4 5 6; do {task}; setsid -w lbsh task </dev/null 2>&1 | cat; done")
        shown = self.expect("END").split()[:-1]
        self.assertEqual(shown[1::2], ["with", "without"] * 6)
        self.assertLess(len(set(shown[::2])), 6)

    def test_size_and_modes_are_the_same(self):
        self.script("stty -echo intr ^G; stty -a >here; LB_ON=n2 stty -a >there")
        self.expect("END")
        self.assertIn("rows 24; columns 80", (self.work / "there").read_text())
        self.assertEqual((self.work / "there").read_text(), (self.work / "here").read_text())

    def test_modes_that_the_task_sets_stay(self):
        self.script("LB_ON=n2 stty -echo erase ^B; stty")
        self.assertRegex(self.expect("END"), r"(?s)erase = \^B.*-echo")

    def test_output_is_translated_once(self):
        self.script(r"LB_ON=n2 /usr/bin/printf 'a\nb\r\nc\r'; LB_ON=n2 seq 3000")
        numbers = "".join(f"{n}\r\n" for n in range(1, 3001))
        self.assertEqual(self.expect("END"), f"a\r\nb\r\r\nc\r{numbers}END")

    def test_redirected_output_is_not_translated(self):
        self.script("LB_ON=n2 seq 2 >file; LB_ON=n2 seq 2 | cat >piped")
        self.expect("END")
        self.assertEqual([(self.work / name).read_bytes() for name in ("file", "piped")], [b"1\n2\n"] * 2)

    def test_input_is_edited_and_echoed_once(self):
        self.script("LB_ON=n2 sh -c 'echo ask; tr a-z A-Z'")
        self.expect("ask\r\n")
        self.type("onx\x7fe\ntwo\n" + CONTROL_D)
        self.assertEqual(self.expect("END"), "onx\b \be\r\ntwo\r\nONE\r\nTWO\r\nEND")

    def test_what_is_typed_ahead_stays_for_the_next_reader(self):
        self.script("""read go; LB_ON=n2 sleep 0.2; LB_ON=n2 sh -c 'read x; echo "<$x>"'
                       LB_ON=n3 dd bs=2 count=1 status=none; read x; echo "<$x>" """)
        self.type("\nfirst\nsecond\n")
        self.assertIn("<first>\r\nse<cond>\r\n", self.expect("END"))

    def test_a_password_is_not_echoed(self):
        self.script("LB_ON=n2 sh -c 'stty -echo; echo ask; read x; stty echo; echo ${#x}'")
        self.expect("ask\r\n")
        self.type("secret\n")
        self.assertEqual(self.expect("END"), "6\r\nEND")

    def test_a_program_that_polls_gets_single_keys(self):
        (self.work / "keys.py").write_text(
            "import os, select, tty\ntty.setcbreak(0)\nprint('ask')\n"
            "select.select([0], [], [])\nprint(os.read(0, 9))\n")
        self.script("LB_ON=n2 sh -c 'python3 keys.py; :'")
        self.expect("ask\r\n")
        self.type("q")
        self.assertEqual(self.expect("END"), "b'q'\r\nEND")

    def test_a_program_that_polls_gets_lines(self):
        self.script("LB_ON=n2 python3 -c 'import select; select.select([0], [], []); print(input() * 2)'")
        self.type("ab\n")
        self.assertIn("abab\r\n", self.expect("END"))

    def test_dev_tty_works_with_everything_redirected(self):
        self.script("LB_ON=n2 sh -c 'read x </dev/tty; echo got $x >/dev/tty' </dev/null >/dev/null 2>&1")
        self.type("it\n")
        self.assertIn("got it\r\n", self.expect("END"))

    def test_a_new_size_reaches_the_task(self):
        self.script("""LB_ON=n2 sh -c 'trap "stty size; exit" WINCH; echo ask; while :; do sleep 0.01; done'""")
        self.expect("ask\r\n")
        self.resize(50, 132)
        self.assertEqual(self.expect("END"), "50 132\r\nEND")

    def test_children_of_the_task_outlive_it(self):
        self.script("mkfifo go; LB_ON=n2 sh -c '{ read x <go; echo late; } &'; echo first; echo >go")
        self.assertRegex(self.expect("late"), "^first")

    def test_control_c_reaches_the_task_and_its_children(self):
        self.open("-i")
        self.command("LB_ON=n2 sh -c 'sh -c \"echo \\$\\$ >pid; exec sleep 600\"; :'")
        child = self.pool.read_pid("pid")
        # Until its exec, the inner shell catches SIGINT and may defer it.
        wait_until(lambda: self.pool.processes().get(child) == "sleep", "the child sleeps")
        self.type(CONTROL_C)
        self.command("echo status $?")
        self.expect("status 130")
        wait_until(lambda: not state_of(child), "the child has ended")

    def test_keys_reach_the_foreground_job_of_a_remote_shell(self):
        self.open("-i")
        self.command("PS1='FAR '' ' LB_ON=n2 dash -i")
        for name, key, shown in (("first", CONTROL_C, "FAR  "), ("second", CONTROL_Z, "Stopped")):
            self.expect("FAR  ")
            self.type(f"sh -c 'echo $$ >{name}; exec sleep 600'\n")
            job = self.pool.read_pid(name)
            self.type(key)
            self.expect(shown)
            self.type("\n")
        self.assertEqual(state_of(job), "T")
        os.kill(job, signal.SIGKILL)

    def test_a_job_that_began_in_the_background_gets_the_modes_of_the_foreground(self):
        self.open("-i")
        os.mkfifo(self.work / "go")
        self.command("{ read x <go; LB_ON=n2 sh -c 'echo $$ >pid; cat; stty -a'; } &")
        self.expect("READY ")
        (self.work / "go").write_text("\n")
        task = self.pool.read_pid("pid")
        wait_until(lambda: state_of(task) == "T", "it is stopped for reading")
        self.type("until jobs >list; grep -q Stopped list; do sleep 0.01; done; fg\n")
        wait_until(lambda: state_of(task) != "T", "it runs in the foreground")
        self.type(CONTROL_D)
        self.assertIn(" icanon ", self.expect("extproc"))

    def test_control_z_bg_and_fg(self):
        self.open("-i")
        # It waits without forking: a shell that is caught in vfork cannot stop, on any machine.
        os.mkfifo(self.work / "go")
        self.command("LB_ON=n2 sh -c 'echo $$ >pid; read x <go; read x; echo got $x'")
        task = self.pool.read_pid("pid")
        self.type(CONTROL_Z)
        self.expect("Stopped")
        self.assertEqual(state_of(task), "T")
        self.command("bg")
        wait_until(lambda: state_of(task) != "T", "it runs in the background")
        (self.work / "go").write_text("\n")
        wait_until(lambda: state_of(task) == "T", "it is stopped for reading")
        self.command("until jobs >list; grep -q Stopped list; do sleep 0.01; done; fg")
        wait_until(lambda: state_of(task) != "T", "it runs in the foreground")
        self.type("it\n")
        self.expect("got it")

    def test_a_background_task_that_reads_nothing_is_not_stopped(self):
        self.open("-i")
        self.command("LB_ON=n2 sh -c 'sleep 0.3; exit 3' &")
        self.command("wait $!; echo status $?")
        self.expect("status 3")

    def test_killing_a_job_reaches_every_stage_and_child(self):
        self.open("-i")
        self.command("LB_ON=n2 sh -c 'sleep 600 & echo $! >one; wait' | LB_ON=n3 sh -c 'echo $$ >two; exec sleep 600' &")
        tasks = [self.pool.read_pid(name) for name in ("one", "two")]
        self.command("kill %1")
        wait_until(lambda: not any(map(state_of, tasks)), "both have ended")

    def test_a_hang_up_ends_a_task_but_not_one_under_nohup(self):
        self.open("-i")
        self.command("LB_ON=n2 nohup sh -c 'echo $$ >kept; until [ -e go ]; do sleep 0.01; done; echo alive' &")
        kept = self.pool.read_pid("kept")
        self.command("LB_ON=n2 sh -c 'echo $$ >lost; exec sleep 600'")
        lost = self.pool.read_pid("lost")
        os.close(self.master)
        self.master = None
        wait_until(lambda: not state_of(lost), "the foreground task has ended")
        (self.work / "go").touch()
        wait_until(lambda: not state_of(kept), "the other has ended")
        self.assertEqual((self.work / "nohup.out").read_text(), "alive\n")

    def test_a_task_that_ignores_a_hang_up_is_not_blocked_by_its_output(self):
        self.script("trap '' HUP; LB_ON=n2 sh -c 'echo ask; read x; seq 900000; touch done'; exit")
        self.expect("ask")
        self.hang_up()
        self.assertTrue((self.work / "done").exists())

    def test_modes_are_restored_when_the_task_is_lost(self):
        self.script("stty -g >before; LB_ON=n2 sh -c 'echo $PPID >keeper; stty raw; echo ask; exec sleep 600'; stty -g >after")
        self.expect("ask")
        os.kill(self.pool.read_pid("keeper"), signal.SIGKILL)
        self.assertIn("lost the connection to n2", self.expect("END"))
        self.assertEqual((self.work / "after").read_text(), (self.work / "before").read_text())
