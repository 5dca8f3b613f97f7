"""Late binding: background tasks wait for a free CPU, and the script cannot tell."""

import os
import re
import signal
import unittest

from harness import SANITIZED, LoopbackPool, PoolTest, finish, kill_and_wait, state_of, stopped, wait_until

# Notes that it has started, and spins until a file is there.
SPINNER = """#!/bin/sh
echo "${LB_MACHINE-n1}" >"started.$2"
while [ ! -e "$1" ]; do :; done
"""


class TwoMachines(LoopbackPool):
    machines = ("n1", "n2")


class Waiting(PoolTest):
    make_pool = TwoMachines

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        for name in ("known", "unknown"):
            (cls.pool.root / name).write_text(SPINNER)
            (cls.pool.root / name).chmod(0o755)
        cls.pool.env["PATH"] += f":{cls.pool.root}"
        # However slow this machine is, the slots do not double for tasks that are known to end.
        (cls.pool.dir / "lb.config.tasks").write_text("LBCONFIG TASKS\nCOMMAND known\nCPU 1000\nEND\n")
        send = cls.pool.dir / "lb.config.send"
        send.write_text(send.read_text().replace("ELIGIBLE\n", "ELIGIBLE\nCOMMAND known unknown flock tac rev\n"))
        cls.pool.lbc("reconfig")

    def setUp(self):
        super().setUp()
        self.forget()

    def forget(self):
        kill_and_wait(self.pool.pid("n1", "lbtim"))
        kill_and_wait(self.pool.pid("n1", "lbsm"))
        (self.pool.dir / "n1" / "lbtim" / "costs").unlink(missing_ok=True)
        self.pool.lbc("up")

    def waiting(self):
        return int(re.search(r"QUEU (\d+)", self.pool.talk("n1", "lbsm", "FROM USER n1\nTOxx LBSM n1\nSTAT\nENDx\n"))[1])

    def started(self):
        return sorted(path.read_text().strip() for path in self.work.glob("started.*"))

    def release(self):
        (self.work / "go").touch()

    def spawn(self, script):
        shell = self.pool.spawn(script)
        self.addCleanup(finish, shell)
        self.addCleanup(self.release)
        return shell

    def await_queue(self, length):
        wait_until(lambda: self.started() == ["n1", "n2"] and self.waiting() == length, f"{length} jobs wait")

    def occupy(self):
        shell = self.spawn("known go a & known go b & wait")
        self.await_queue(0)
        return shell

    def assert_ends(self, shell, stdout=""):
        result = finish(shell)
        self.assertEqual((result.stdout, result.stderr, result.returncode), (stdout, "", 0))

    def test_everything_beneath_an_ampersand_waits(self):
        shell = self.spawn("""f() { known go "$1"; echo done; }
                              known go a & known go b & f c & (:; known go d; :) & { x=$(known go e); } &
                              echo | known go f & wait""")
        self.await_queue(4)
        self.release()
        self.assert_ends(shell, "done\n")
        self.assertEqual(len(self.started()), 6)

    def test_other_commands_never_wait(self):
        self.occupy()
        self.check("known / c; seq 2 | tac; seq 1 & wait; LB_ON=n2 known / d & wait", "2\n1\n1\n")

    def test_a_waiting_task_can_be_killed_and_has_made_its_redirections(self):
        self.occupy()
        shell = self.spawn("known go c >out & echo $! >pid; wait $!; echo $?")
        pid = self.pool.read_pid("pid")
        self.await_queue(1)
        self.assertTrue((self.work / "out").exists())
        os.kill(pid, signal.SIGTERM)
        self.assert_ends(shell, "143\n")
        self.await_queue(0)

    def test_a_stopped_task_keeps_nobody_waiting(self):
        self.occupy()
        first = self.spawn("LB_ON=any known go c & echo $! >pid; wait")
        self.await_queue(1)
        with stopped(self.pool.read_pid("pid")):
            shell = self.spawn("LB_ON=any known go d & wait")
            self.await_queue(2)
            self.release()
            self.assert_ends(shell)
        self.assert_ends(first)
        self.assertEqual(self.started(), ["n1", "n2", "n2", "n2"])

    def test_a_pipeline_waits_whole_and_its_stages_stay_together(self):
        self.occupy()
        (self.work / "in").write_text("ab\ncd\n")
        shell = self.spawn("LB_TRACE=1; for i in 1 2 3 4; do LB_ON=any tac in | LB_ON=any rev >out$i & done; wait")
        self.await_queue(4)
        self.release()
        self.assertEqual(finish(shell).stderr.count("runs on n2"), 8)
        self.assertEqual([path.read_text() for path in self.work.glob("out*")], ["dc\nba\n"] * 4)

    def test_a_waiting_pipeline_ends_when_any_stage_is_killed(self):
        (self.work / "in").write_text("a\n")
        for name_the_victim in ("echo $!", "jobs -p"):
            for path in ("go", "pid", "started.a", "started.b"):
                (self.work / path).unlink(missing_ok=True)
            self.forget()
            occupant = self.occupy()
            shell = self.spawn(f"tac in | rev & {name_the_victim} >pid; wait; echo ended")
            self.await_queue(1)
            kill_and_wait(self.pool.read_pid("pid"))
            self.release()
            self.assert_ends(shell, "ended\n")
            occupant.wait()

    def test_blocked_tasks_hold_no_slot(self):
        (self.work / "lock").touch()
        shell = self.spawn("""exec 9<lock; LB_ON=local flock 9
                              for i in $(seq 40); do flock lock true 9<&- & done
                              until [ -e go ]; do sleep 0.1; done; LB_ON=local flock -u 9; wait""")
        wait_until(lambda: list(self.pool.strays().values()).count("flock") == 40, "all have started", 20)
        self.release()
        self.assert_ends(shell)

    def test_a_script_ends_although_running_tasks_spin_for_a_waiting_one(self):
        self.assert_ends(self.spawn("""unknown started.c a & unknown started.c b &
                                       until [ -e started.a ] && [ -e started.b ]; do sleep 0.01; done
                                       unknown / c & wait"""))

    def test_waiting_tasks_go_on_waiting_for_an_lbsm_that_restarts(self):
        shell = self.spawn("for i in $(seq 20); do known go $i & done; wait")
        self.await_queue(18)
        kill_and_wait(self.pool.pid("n1", "lbsm"))
        self.pool.lbc("up")
        wait_until(lambda: self.waiting() + len(self.started()) == 20, "all have asked again")
        self.assertGreater(self.waiting(), 18 - 3 - 2 * os.cpu_count())
        self.release()
        self.assert_ends(shell)

    def test_jobs_that_come_while_the_lbsm_is_away_do_not_overtake_those_that_wait(self):
        for ending in (signal.SIGKILL, signal.SIGTERM):
            with self.subTest(ending):
                os.mkfifo(self.work / "more")
                shell = self.spawn("""for i in 1 2 3 4 5; do known go $i & done; read x <more
                                      for i in $(seq 11 40); do known go $i & done; : >forked; wait""")
                self.await_queue(3)
                lbsm = self.pool.pid("n1", "lbsm")
                os.kill(lbsm, ending)
                wait_until(lambda: state_of(lbsm) is None, "it has ended")
                (self.work / "more").write_text("\n")
                wait_until((self.work / "forked").exists, "all have been forked")
                self.pool.lbc("up")
                wait_until(lambda: self.waiting() + len(self.started()) == 35, "all have asked")
                self.assertLess(len(self.started()), 6 + 2 * os.cpu_count())
                self.release()
                self.assert_ends(shell)
                for path in self.work.iterdir():
                    path.unlink()
                self.forget()

    def test_without_an_lbsm_they_start_here_as_cpus_come_free(self):
        count = 4 + 8 * os.cpu_count()
        shell = self.spawn(f"for i in $(seq {count}); do known go $i & done; wait")
        self.await_queue(count - 2)
        kill_and_wait(self.pool.pid("n1", "lbsm"))
        self.addCleanup(self.pool.lbc, "up")
        wait_until(lambda: len(self.started()) > 2, "one starts here")
        self.assertLess(len(self.started()), count)
        self.release()
        self.assert_ends(shell)
        self.assertEqual(self.started().count("n1"), count - 1)

    def test_a_task_that_cannot_leave_waits_for_the_origin(self):
        self.spawn("known go a & wait")
        wait_until(lambda: self.started() == ["n1"], "the origin is busy")
        shell = self.spawn("for i in 1 2 3; do known go $i </proc/uptime & done; wait")
        wait_until(lambda: self.waiting() == 3 and self.started() == ["n1"], "all are back")
        self.release()
        self.assert_ends(shell)
        self.assertEqual(self.started(), ["n1"] * 4)

    def test_a_pipeline_that_cannot_leave_waits_for_the_origin(self):
        self.spawn("known go a & wait")
        wait_until(lambda: self.started() == ["n1"], "the origin is busy")
        shell = self.spawn("for i in 1 2 3; do known go $i /proc/uptime | known / x$i /proc/uptime & done; wait")
        wait_until(lambda: self.waiting() == 3 and self.started() == ["n1"], "all are back")
        self.release()
        self.assert_ends(shell)
        self.assertEqual(self.started(), ["n1"] * 7)

    def test_a_thousand_jobs_all_run_once(self):
        self.check("for i in $(seq 1000); do LB_ON=any expr $i >>all & done; wait; sort -u all | wc -l; wc -l <all",
                   "1000\n1000\n")


class Knowledge(PoolTest):
    make_pool = TwoMachines

    def ask(self, words, size=0):
        reply = self.pool.talk("n1", "lbtim", f"FROM USER n1\nTOxx TIMx n1\nTASK\n0 {words}\nSIZE\n0 {size}\nENDx\n")
        return reply.partition("INFO\n0 ")[2].split()[:-1]

    def test_lbtim_learns_from_remote_tasks(self):
        self.assertEqual(self.ask("/usr/bin/factor"), ["NONE"])
        self.check("LB_ON=n2 /usr/bin/factor -- 6", "6: 2 3\n")
        wait_until(lambda: self.ask("/usr/bin/factor -- 6")[0] == "EXCT", "lbtim knows it")
        self.assertEqual(self.ask("/usr/bin/factor -h")[0], "APRX")

    def test_a_run_that_was_cut_short_does_not_lower_a_cost(self):
        self.addCleanup(self.pool.restore)
        self.pool.configure("n1", "tasks", "COMMAND timeout\nCPU 600\nCOMMAND nice\nCPU 0.3")
        for machine, script in (("n2", "LB_ON=n2 timeout 5 false"), ("n1", "LB_ON=any nice timeout 0.1 sh spin /proc/uptime")):
            (self.work / "spin").write_text("while :; do :; done")
            self.assertNotEqual(self.pool.sh(script).returncode, 0, machine)
        self.check("LB_ON=n2 /usr/bin/factor 4", "4: 2 2\n")
        wait_until(lambda: self.ask("/usr/bin/factor 4")[0] == "EXCT", "lbtim has heard of a later one")
        self.assertEqual(self.ask("/usr/bin/timeout 5 false")[1], "600000000")
        if tuple(map(int, os.uname().release.split(".")[:2])) >= (6, 15):
            self.assertEqual(self.ask("/usr/bin/nice timeout 0.1 sh spin")[1], "300000")

    def test_a_decompressor_stays_with_its_reader(self):
        self.check("head -c 30000000 /dev/zero | gzip -1 >big.gz", "")
        for command in ("zcat big.gz | cksum", "gzip -dc big.gz | sha1sum"):
            writer, reader = re.findall(r"runs .*on (n\d)", self.trace(command))
            self.assertEqual(writer, reader)

    def test_it_learns_from_local_tasks_and_remembers_after_a_restart(self):
        size = 4_000_000
        (self.work / "in").write_bytes(os.urandom(size))
        self.assertIn("runs locally", self.trace("/usr/bin/xz -6 -k in </proc/uptime"))
        wait_until(lambda: self.ask("/usr/bin/xz -6 -k f", size)[0] == "EXCT", "lbtim knows it")
        known = self.ask("/usr/bin/xz -6 -k f", size)
        cpu_us, wall_us, peak_kb = map(int, known[1:])
        self.assertTrue(20_000 < cpu_us <= wall_us * 1.1 and peak_kb > 10_000, known)
        self.pool.lbc("down")
        self.pool.up()
        self.assertEqual(self.ask("/usr/bin/xz -6 -k f", size), known)

    def test_format_1_is_read_and_a_damaged_file_is_kept_aside(self):
        costs = self.pool.dir / "n1" / "lbtim" / "costs"
        stored = "FROM TIMx n1\nTOxx TIMx n1\nCOST 1\nKNOW\n/old 0 0 5 6 7 0 0 1 1\nENDx\n"
        for text, expected in ((stored, ["APRX", "5", "6", "7"]), (stored[:50], ["NONE"])):
            kill_and_wait(self.pool.pid("n1", "lbtim"))
            costs.parent.mkdir(exist_ok=True)
            costs.write_text(text)
            self.pool.lbc("up")
            self.assertEqual(self.ask("/old"), expected)
        self.assertEqual(costs.with_suffix(".unread").read_text(), stored[:50])

    def test_an_admin_can_load_it(self):
        self.addCleanup(self.pool.restore)
        self.pool.configure("n1", "tasks", "COMMAND render --fine\nCPU 90\nWALL 100\nMEMORY 4096")
        self.assertEqual(self.ask("/opt/render --fine"), ["EXCT", "90000000", "100000000", "4096"])
        (self.pool.dir / "n1" / "lb.config.tasks").write_text("LBCONFIG TASKS\nCOMMAND render\nCPU 90s\nEND\n")
        self.assertIn("lb.config.tasks:3: CPU takes one number", self.pool.run(["lbc", "reconfig"]).stderr)

    @unittest.skipIf(SANITIZED, "no command is that short")
    def test_a_command_that_is_known_to_be_short_is_not_asked_about(self):
        board = self.pool.dir / "n1" / "eligible"
        (self.work / "small").write_text("b\na\n")
        (self.work / "large").write_bytes(bytes(1_000_000))

        def is_posted():
            self.pool.sh("cksum small")
            return re.search(r"/\d+ 0\n\d+ \d+ 0\n", board.read_text())

        wait_until(is_posted, "lbsm has seen it")
        with stopped(self.pool.pid("n1", "lbsm")):
            posted = board.read_text().count("\n", board.read_text().index("/")) > 1
            self.pool.sh("cksum small")
            self.assertEqual(self.pool.backlog("n1", "lbsm"), 0 if posted else 1)
            (self.pool.dir / "n1" / "lbsm.hung").unlink(missing_ok=True)
            self.pool.sh("cksum large")
            self.assertEqual(self.pool.backlog("n1", "lbsm"), 1 if posted else 2)
        wait_until(lambda: not (self.pool.dir / "n1" / "lbsm.hung").exists(), "lbsm is back")
