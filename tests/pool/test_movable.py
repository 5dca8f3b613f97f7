"""lbrun --movable, and liblb's checkpoints."""

import contextlib
import os
import signal
import subprocess
import time

from harness import BIN, SANITIZED, TESTS, PoolTest, finish, wait_until

# Logs each start, with the number of starts so far as its state, and then does $1 until the file "go" is there.
TASK = """#!/bin/sh
read -r starts <"$LB_RESTORE" || starts=0
trap 'move=1' URG
echo "${LB_MACHINE-n1}" >>log
echo "start $((starts += 1))"
until [ -e go ]; do
  if [ "$move" ]; then echo $starts >"$LB_SAVE"; exit 75; fi
  $1
done
exit 3
"""
SPIN, SLEEP = ":", "sleep 0.01"


class Movable(PoolTest):
    def setUp(self):
        super().setUp()
        self.write("task", TASK)

    def write(self, name, script):
        (self.work / name).write_text(script)
        (self.work / name).chmod(0o755)

    def launch(self, *words, **options):
        process = self.pool.start(["lbrun", *words], **options)
        self.addCleanup(process.kill)
        return process

    def hosts(self, at_least):
        path = self.work / "log"
        wait_until(lambda: path.exists() and len(path.read_text().split()) >= at_least, f"it has started {at_least} times")
        return path.read_text().split()

    def let_finish(self, process):
        (self.work / "go").touch()
        result = finish(process)
        starts = "".join(f"start {number + 1}\n" for number in range(len(self.hosts(1))))
        self.assertEqual((result.stdout, result.returncode), (starts, 3), result.stderr)
        return result.stderr

    @contextlib.contextmanager
    def busy(self, machine):
        """Sent by way of the pool, since its machines share this one's CPUs and report none as busy."""
        rival = self.pool.start(["lbrun", "--movable=1000", "--on", machine, "sh", "-c", "while :; do :; done"])
        try:
            yield
        finally:
            rival.kill()
            finish(rival)

    @contextlib.contextmanager
    def drained(self, machine):
        self.pool.lbc("drain", "--on", machine)
        try:
            yield
        finally:
            self.pool.lbc("resume", "--on", machine)

    def test_it_leaves_a_host_that_becomes_busy(self):
        for host in ("n2", "n1"):
            with self.subTest(host):
                self.setUp()
                task = self.launch("--movable=0.1", "--on", host, "./task", SPIN, env={"LB_TRACE": "1"})
                self.assertEqual(self.hosts(1), [host])
                with self.busy(host):
                    # A destination that is too slow to answer lets it start again where it was.
                    wait_until(lambda: set(self.hosts(2)) != {host}, "it has left")
                self.assertRegex(self.let_finish(task), f"moved from {host}: .*sooner")

    def test_it_stays_while_nothing_is_better(self):
        task = self.launch("--movable=0.1", "--on", "n2", "./task", SPIN)
        self.hosts(1)
        time.sleep(1.5)
        self.let_finish(task)
        self.assertEqual(self.hosts(1), ["n2"])

    def test_even_a_sleeping_task_leaves_a_drained_host(self):
        task = self.launch("--movable=0.1", "--on", "n2", "./task", SLEEP)
        self.hosts(1)
        with self.drained("n1"), self.drained("n2"):
            self.pool.lbc("drain", "--wait", "--on", "n2")
            self.assertEqual(self.hosts(2), ["n2", "n3"])
            self.let_finish(task)

    def test_a_move_passes_the_file_check(self):
        task = self.launch("--movable=0.1", "./task", SLEEP, "/proc/uptime", env={"LB_TRACE": "1"})
        self.hosts(1)
        with self.drained("n1"):
            self.hosts(2)
            self.assertIn("belongs to this machine's kernel", self.let_finish(task))
        self.assertEqual(set(self.hosts(2)), {"n1"})

    def test_the_send_file_holds_for_a_move(self):
        self.pool.configure("n1", "send", "PLACEMENT\nMACHINE n3")
        self.addCleanup(self.pool.restore)
        task = self.launch("--movable=0.1", "--on", "local", "./task", SLEEP)
        self.hosts(1)
        with self.drained("n1"):
            self.assertEqual(self.hosts(2), ["n1", "n3"])
            self.let_finish(task)

    def test_input_output_and_a_large_state_carry_on(self):
        self.write("task", """#!/bin/sh
            trap 'move=1' URG
            read -r line || { cksum <"$LB_RESTORE"; exit; }
            echo "got $line"; echo >>log "$line"
            until [ "$move" ]; do sleep 0.01; done
            { cat "$LB_RESTORE"; head -c 3000000 data; } >"$LB_SAVE"; exit 75""")
        (self.work / "data").write_bytes(os.urandom(3_000_000))
        task = self.launch("--movable=1000", "--on", "n2", "./task", stdin=subprocess.PIPE)
        task.stdin.write("one\ntwo\nthree\n")
        task.stdin.flush()
        with self.drained("n1"):
            for starts in (1, 2, 3):
                self.hosts(starts)
                task.send_signal(signal.SIGURG)
            expected = "got one\ngot two\ngot three\n" + self.pool.sh("cat data data data | cksum").stdout
            self.assertEqual(finish(task).stdout, expected)

    def test_a_state_that_cannot_be_kept_fails_the_command(self):
        self.write("task", "#!/bin/sh\ntrap 'seq 5000 >$LB_SAVE; exit 75' URG; echo n2 >>log; while :; do sleep 0.01; done")
        task = self.pool.start(["sh", "-c", "trap '' XFSZ; ulimit -f 1; exec lbrun --movable=1000 --on n2 ./task"])
        self.hosts(1)
        task.send_signal(signal.SIGURG)
        self.assert_fails(finish(task), 1, "write error: File too large")

    def test_a_program_that_knows_nothing_of_it_is_unharmed(self):
        with self.drained("n1"):
            result = self.pool.run(["lbrun", "--movable=0.1", "--on", "local", "sh", "-c", "sleep 0.7; echo done"])
        self.assertEqual((result.stdout, result.stderr, result.returncode), ("done\n", "", 0))

    def test_status_75_unasked_is_the_commands_own(self):
        for env in ({}, {"LB_DIR": "/none"}):
            result = self.pool.run(["lbrun", "--movable", "sh", "-c", "echo once; exit 75"], env=env)
            self.assertEqual((result.stdout, result.returncode), ("once\n", 75))

    def test_signals_reach_it_after_a_move(self):
        task = self.launch("--movable=1000", "--on", "n2", "./task", SLEEP)
        self.hosts(1)
        task.send_signal(signal.SIGURG)
        self.hosts(2)
        task.terminate()
        self.assertEqual(finish(task).returncode, -signal.SIGTERM)

    def test_one_that_is_told_to_end_while_it_saves_does_not_start_again(self):
        self.write("task", "#!/bin/sh\ntrap 'echo asked >>log' URG; trap 'exit 75' TERM; echo n2 >>log; while :; do sleep 0.01; done")
        task = self.launch("--movable=1000", "--on", "n2", "./task")
        self.hosts(1)
        task.send_signal(signal.SIGURG)
        self.hosts(2)
        task.terminate()
        self.assertEqual((finish(task).returncode, self.hosts(2)), (-signal.SIGTERM, ["n2", "asked"]))

    def test_a_bad_interval_is_refused(self):
        for value in ("0", "nan", "soon", "1e9", ""):
            self.assert_fails(self.pool.run(["lbrun", f"--movable={value}", "true"]), 2, "from 0.1 to 86400 seconds")

    def test_a_c_program_moves_through_liblb(self):
        library = BIN.parent / "lib"
        source = TESTS.parent / "remote" / "liblb"
        subprocess.run(["cc", "-O2", *["-fsanitize=address,undefined"] * SANITIZED, "-I", source, TESTS / "pool/liblb/movable.c",
                        "-o", self.work / "task", "-L", library, f"-Wl,-rpath,{library}", "-llb"], check=True)
        task = self.launch("--movable=0.1", "--on", "n2", "./task")
        self.hosts(1)
        with self.drained("n2"):
            self.assertNotEqual(self.hosts(2)[1], "n2")
            self.let_finish(task)
        self.assertEqual(self.pool.run(["./task"]).stdout, "start 1\n")
        script = "printf 'a\\nb\\n' | LB_RESTORE=/dev/null LB_SAVE=/dev/null ./task copy; echo $?"
        self.assertEqual(self.pool.run(["sh", "-c", script]).stdout, "a\nb\n75\n")
