"""Processes die or hang, and cables are cut."""

import os
import signal
import subprocess
import time
from pathlib import Path

from harness import HostPool, PoolTest, finish, kill_and_wait, state_of, stopped, wait_until

# Notes each start, writes a little, and waits for the file "go".
TASK = "sh -c 'echo run >>runs; echo some; echo $$ >pid; until [ -e go ]; do sleep 0.01; done; echo rest'"


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().split()[3])


class FaultTest(PoolTest):
    def tearDown(self):
        self.pool.restore()
        wait_until(lambda: not self.pool.strays(), f"none is left of {self.pool.strays()}")

    def begin(self, script):
        shell = self.pool.spawn(script)
        return shell, self.pool.read_pid("pid")

    def let_finish(self, shell):
        (self.work / "go").touch()
        result = finish(shell)
        self.assertEqual((result.stdout, result.stderr, result.returncode), ("some\nrest\n", "", 0))

    def assert_lost(self, shell, task, machine):
        result = finish(shell)
        self.assertNotEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr, rf"lost .* {machine}\b")
        wait_until(lambda: not state_of(task), "the task has ended")
        self.assertEqual((self.work / "runs").read_text(), "run\n")
        return result


class Loopback(FaultTest):
    def test_killing_the_stand_in_kills_the_task_and_its_children(self):
        shell, task = self.begin("LB_ON=n2 sh -c 'setsid sleep 600 & echo $! >away; "
                                 "(sleep 600 & echo $! >orphan); trap \"\" TERM HUP; echo $$ >pid; wait'")
        family = [task, self.pool.read_pid("away"), self.pool.read_pid("orphan")]
        shell.kill()
        finish(shell)
        wait_until(lambda: not any(map(state_of, family)), "all have ended")

    def test_the_task_fails_when_the_receiver_is_lost(self):
        shell, task = self.begin(f"LB_ON=n2 {TASK}")
        kill_and_wait(self.pool.pid("n2", "lbnet"))
        self.assertEqual(self.assert_lost(shell, task, "n2").returncode, 125)

    def test_or_the_origins_lbnet(self):
        shell, task = self.begin(f"LB_ON=any {TASK}")
        kill_and_wait(self.pool.pid("n1", "lbnet"))
        self.assert_lost(shell, task, "n[23]")

    def test_or_its_keeper(self):
        shell, task = self.begin(f"LB_ON=n2 {TASK}")
        os.kill(parent_of(task), signal.SIGKILL)
        self.assert_lost(shell, task, "n2")

    def test_a_killed_keeper_takes_the_tasks_children_along(self):
        shell, task = self.begin("LB_ON=n2 sh -c '(setsid sleep 600 & echo $! >away; wait) & "
                                 "(sleep 600 & echo $! >orphan); echo $$ >pid; wait'")
        family = [self.pool.read_pid("away"), self.pool.read_pid("orphan")]
        os.kill(parent_of(task), signal.SIGKILL)
        self.assertEqual(finish(shell).returncode, 125)
        wait_until(lambda: not any(map(state_of, family)), "all have ended")

    def test_no_reader_succeeds_when_its_writer_is_lost(self):
        for pipeline in ("{} | wc -l", "{} | LB_ON=n3 wc -l", "{} | LB_ON=n2 wc -l", "{} | cat | LB_ON=n3 cat | wc -l",
                         "{} 2>&1 | wc -l", "{} $(true) | wc -l", "for i in 1; do {}; done | wc -l",
                         "count=$({} | wc -l)"):
            with self.subTest(pipeline):
                self.setUp()
                shell, task = self.begin(pipeline.format(f"LB_ON=n2 {TASK}"))
                kill_and_wait(self.pool.pid("n2", "lbnet"))
                self.assertEqual(self.assert_lost(shell, task, "n2").stdout, "")
                self.pool.lbc("up")

    def test_nor_when_only_the_writers_keeper_is_lost(self):
        for machine in ("n2", "n3"):
            with self.subTest(machine):
                self.setUp()
                shell, task = self.begin(f"LB_ON=n2 {TASK} | LB_ON={machine} sh -c 'echo $$ >reader; exec wc -l'")
                self.pool.read_pid("reader")
                os.kill(parent_of(task), signal.SIGKILL)
                self.assert_lost(shell, task, "n2")

    def test_a_writer_ends_when_its_reader_is_lost(self):
        shell, task = self.begin("LB_ON=n3 yes | LB_ON=n2 sh -c 'echo run >runs; echo $$ >pid; exec cat >/dev/null'")
        kill_and_wait(self.pool.pid("n2", "lbnet"))
        self.assert_lost(shell, task, "n2")

    def test_restarting_the_managers_harms_no_task(self):
        shell, _ = self.begin(f"LB_ON=n2 {TASK} | LB_ON=n3 cat")
        for machine in self.pool.machines:
            for daemon in ("lbsm", "lbrm", "lblim", "lbtim"):
                kill_and_wait(self.pool.pid(machine, daemon))
        self.pool.lbc("up")
        self.let_finish(shell)

    def test_a_new_lbrm_counts_the_tasks_of_the_old(self):
        self.pool.configure("n2", "receive", self.pool.rules("REMOTELOAD ntasks:*-0"))
        shell, _ = self.begin(f"LB_ON=n2 {TASK}")
        kill_and_wait(self.pool.pid("n2", "lbrm"))
        self.pool.lbc("up")
        self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true"), 126, "REMOTELOAD")
        self.let_finish(shell)

    def test_a_dead_machine_is_avoided_and_used_again(self):
        kill_and_wait(self.pool.pid("n2", "lbnet"))
        self.check("for i in 1 2 3; do LB_ON=any printenv LB_MACHINE; done", "n3\n" * 3)
        wait_until(lambda: self.pool.candidates() == ["n3"], "n2 is known to be dead")
        self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true"), 126, "cannot run on n2: it cannot be reached")
        self.pool.lbc("up")
        wait_until(lambda: self.pool.sh("LB_ON=any printenv LB_MACHINE").stdout == "n2\n", "n2 is used")

    def test_without_any_one_daemon_commands_still_run(self):
        for daemon in ("lbsm", "lblim", "lbtim", "lbnet", "lbrm"):
            with self.subTest(daemon):
                for machine in self.pool.machines:
                    kill_and_wait(self.pool.pid(machine, daemon))
                self.check("LB_ON=any; seq 3 | sort -r | head -n 1; seq 1", "3\n1\n")
                self.pool.lbc("up")

    def test_a_hung_lbsm_is_waited_for_once(self):
        with stopped(self.pool.pid("n1", "lbsm")):
            self.assert_stays("seq 1", "the LBSM does not answer")
            before = self.pool.backlog("n1", "lbsm")
            self.check("LB_ON=any; for i in 1 2 3; do seq 1 & wait; done; (seq 1)", "1\n" * 4)
            self.assertEqual((before, self.pool.backlog("n1", "lbsm")), (1, 1))
        wait_until(lambda: self.pool.sh("LB_ON=any printenv LB_MACHINE").stdout, "lbsm is asked again")

    def test_a_request_that_a_hung_daemon_holds_runs_once_elsewhere(self):
        self.pool.configure("n1", "send", "PLACEMENT\nMACHINE n2")
        for machine, daemon in (("n2", "lbrm"), ("n1", "lbnet")):
            with self.subTest(daemon):
                wait_until(lambda: self.pool.sh("LB_ON=any printenv LB_MACHINE").stdout, "n2 is used")
                with stopped(self.pool.pid(machine, daemon)):
                    self.check(f"LB_ON=any sh -c 'echo ${{LB_MACHINE-here}} >>{daemon}'", "")
                self.check(f"LB_ON=n2 cat {daemon}", "here\n")
                wait_until(lambda: not self.pool.strays(), "the old request is dealt with")
                self.assertEqual((self.work / daemon).read_text(), "here\n")

    def test_a_signal_ends_the_wait_for_a_hung_receiver(self):
        with stopped(self.pool.pid("n2", "lbrm")):
            shell = self.pool.spawn("LB_ON=n2 sleep 600")
            wait_until(lambda: self.pool.backlog("n2", "lbrm"), "the request is waiting")
            shell.terminate()
            self.assertEqual(finish(shell).returncode, -signal.SIGTERM)

    def test_a_write_error_reaches_the_status(self):
        (self.work / "full").write_bytes(bytes(1024))
        result = self.pool.sh("trap '' XFSZ; ulimit -f 1; LB_ON=n2 /bin/echo text >>full")
        self.assert_fails(result, 1, "write error: File too large")

    def test_memory_stays_flat_behind_a_slow_reader(self):
        shell = self.pool.spawn("yes | LB_ON=n2 sh -c 'echo $$ >first; exec cat' | "
                                "LB_ON=n3 sh -c 'echo $$ >pid; exec cat'")
        task = self.pool.read_pid("pid")
        readings = [None]

        def has_stalled():
            time.sleep(0.2)
            readings.append(Path(f"/proc/{task}/io").read_text())
            return readings[-1] == readings[-2]

        wait_until(has_stalled, "the pipeline stalls")
        swallowed = int(Path(f"/proc/{self.pool.read_pid('first')}/io").read_text().split()[1])
        shell.stdout.close()
        shell.wait()
        shell.stderr.close()
        self.assertLess(swallowed, 16 << 20)

    def test_lbc_down_ends_running_tasks(self):
        shell, task = self.begin(f"LB_ON=n2 {TASK}")
        self.pool.lbc("down")
        self.assertIsNone(state_of(task))
        self.assertEqual(finish(shell).returncode, 125)
        self.pool.up()


class Hosts(FaultTest):
    make_pool = HostPool

    def tearDown(self):
        self.pool.testbed("heal", "b")
        super().tearDown()

    def test_a_crash_fails_the_command_and_its_reader(self):
        shell, task = self.begin(f"LB_ON=b {TASK} | LB_ON=c wc -l")
        self.pool.testbed("crash", "b")
        self.assertEqual(self.assert_lost(shell, task, "b").stdout, "")

    def test_a_task_survives_a_short_outage(self):
        shell, _ = self.begin(f"LB_ON=b {TASK}")
        self.pool.testbed("cut", "b")
        (self.work / "go").touch()
        wait_until(lambda: self.pool.candidates() == ["c"], "b is missed")
        self.check("LB_ON=any printenv LB_MACHINE", "c\n")
        self.pool.testbed("heal", "b")
        self.let_finish(shell)
        wait_until(lambda: self.pool.candidates() == ["b", "c"], "b is back")

    def test_a_request_does_not_set_out_on_a_quiet_connection_that_is_dead(self):
        self.check("LB_ON=b /bin/true", "")
        self.pool.testbed("cut", "b")
        time.sleep(3)
        self.assert_fails(self.pool.sh("LB_ON=b /bin/true"), 126, "it cannot be reached")

    def test_both_ends_give_up_after_a_long_one(self):
        self.pool.configure("a", "send", "PLACEMENT\nMACHINE *\nSILENCE 3")
        shell, task = self.begin(f"LB_ON=b {TASK}")
        self.pool.testbed("cut", "b")
        self.assert_lost(shell, task, "b")

    def test_neither_a_quiet_task_nor_a_stopped_stand_in_is_silence(self):
        self.pool.configure("a", "send", "PLACEMENT\nMACHINE *\nSILENCE 3")
        quiet, _ = self.begin(f"LB_ON=b {TASK}")
        loud = self.pool.spawn("LB_ON=b sh -c 'echo $$ >loud; until [ -e flood ]; do sleep 0.01; done; seq 900000'")
        self.pool.read_pid("loud")
        with stopped(loud.pid):
            (self.work / "flood").touch()
            with self.assertRaises(subprocess.TimeoutExpired):
                quiet.wait(5)
        self.assertEqual(finish(loud).stdout.count("\n"), 900000)
        self.let_finish(quiet)
