"""A machine runs out of descriptors, processes or disk space."""

import contextlib
import os
import resource
import subprocess
import unittest
from pathlib import Path

from harness import DAEMONS, SANITIZED, LoopbackPool, PoolTest, finish, open_descriptors, wait_until

# Notes each start, and needs no process beside its own.
TASK = "sh -c 'echo run >>runs; exec cat'"
WITH_MANY_FILES = f"LB_ON=any {TASK} <<<text " + " ".join(f"{fd}>>file{fd}" for fd in range(3, 13))
PAGE = resource.getpagesize()


class Pair(LoopbackPool):
    machines = ("n1", "n2")


class ExhaustionTest(PoolTest):
    make_pool = Pair

    def assert_runs_once(self, script):
        self.setUp()
        self.check(script, "text\n")
        self.assertEqual((self.work / "runs").read_text(), "run\n")

    def await_recovery(self):
        wait_until(lambda: self.pool.sh("LB_ON=any printenv LB_MACHINE").stdout == "n2\n", "n2 is used")

    def restart(self):
        """Also so that the origin forgets who has refused it."""
        self.pool.lbc("down")
        self.pool.up()


@contextlib.contextmanager
def descriptors_left(pid, count):
    before = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (open_descriptors(pid) + count, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_NOFILE, before)


def wakings(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("\nvoluntary_ctxt_switches:")[1].split()[0])


@unittest.skipIf(SANITIZED, "UBSan needs two descriptors to look at an object")
class Descriptors(ExhaustionTest):
    def test_a_script_needs_no_more_than_on_one_machine(self):
        for limit in range(11, 18):
            for script in (f"{TASK} <<<text", f"echo text | {TASK} | cat", f"echo text | {TASK} & wait $!"):
                with self.subTest(script, limit=limit):
                    self.assert_runs_once(f"ulimit -n {limit}; LB_ON=any; {script}")

    def test_a_task_that_its_keeper_cannot_furnish_runs_elsewhere(self):
        for count in (2, 4, 8, 16):
            with self.subTest(count):
                self.restart()
                with descriptors_left(self.pool.pid("n2", "lbrm"), count):
                    self.assert_runs_once(WITH_MANY_FILES)

    def test_a_daemon_without_any_sleeps_and_then_serves_those_that_waited(self):
        for daemon in DAEMONS:
            with self.subTest(daemon):
                pid = self.pool.pid("n2", daemon)
                with descriptors_left(pid, -open_descriptors(pid)):
                    client = self.enterContext(self.pool.connect("n2", daemon))
                    client.sendall(b"nonsense\n")
                    before = wakings(pid)
                    wait_until(lambda: wakings(pid) > before + 5, "it has slept again and again")
                    self.assertGreater(self.pool.backlog("n2", daemon), 0)
                self.assertTrue(client.recv(5))
                self.assertEqual(self.pool.pid("n2", daemon), pid)
        self.await_recovery()

    def test_a_gateway_without_any_says_so_and_is_used_again(self):
        self.restart()
        self.check("LB_ON=n2 /bin/true", "")
        pid = self.pool.pid("n2", "lbnet")
        with descriptors_left(pid, -open_descriptors(pid)):
            self.assert_runs_once(f"LB_ON=any {TASK} <<<text")
            self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true"), 126, "Too many open files|no answer")
        self.await_recovery()

    def test_lbrm_does_not_lose_count_of_its_tasks(self):
        self.pool.configure("n2", "receive", self.pool.rules("REMOTELOAD ntasks:*-0"))
        self.addCleanup(self.pool.restore)
        shell = self.pool.spawn("mkfifo go; LB_ON=n2 sh -c 'echo $$ >pid; read x <go'")
        self.pool.read_pid("pid")
        pid = self.pool.pid("n2", "lbrm")
        with self.pool.connect("n2", "lbrm") as client:
            wait_until(lambda: self.pool.backlog("n2", "lbrm") == 0, "the connection is accepted")
            with descriptors_left(pid, -open_descriptors(pid)):
                client.sendall(b"FROM USER n2\nTOxx LBRM n2\nSTAT\nENDx\n")
                client.recv(1)
        self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true"), 126, "REMOTELOAD")
        (self.work / "go").write_text("\n")
        finish(shell)


class Processes(ExhaustionTest):
    def setUp(self):
        super().setUp()
        self.groups = Path("/sys/fs/cgroup/pids")
        if not os.access(self.groups, os.W_OK):
            self.skipTest("it needs root and cgroup v1")

    @contextlib.contextmanager
    def limited_group(self, most):
        """Gives the file through which a process joins."""
        group = self.groups / f"{self.pool.root.name}-{most}"
        group.mkdir()
        try:
            (group / "pids.max").write_text(str(most))
            yield group / "cgroup.procs"
        finally:
            (group / "pids.max").write_text("max")  # LeakSanitizer needs a thread when a daemon ends
            self.restart()
            wait_until(lambda: not (group / "cgroup.procs").read_text(), "the group is empty")
            group.rmdir()

    def test_a_task_that_cannot_be_forked_there_runs_elsewhere(self):
        for most in range(1, 5):
            for script in (f"{TASK} <<<text", f"echo text | {TASK}"):
                with self.subTest(script, most=most), self.limited_group(most) as members:
                    members.write_text(str(self.pool.pid("n2", "lbrm")))
                    self.assert_runs_once(f"LB_ON=any; {script}")

    def test_a_pipeline_that_is_wired_already_fails_aloud_and_is_not_repeated(self):
        for most in range(2, 6):
            with self.subTest(most), self.limited_group(most) as members:
                self.setUp()
                members.write_text(str(self.pool.pid("n2", "lbrm")))
                result = self.pool.sh(f"set -o pipefail; touch runs; echo text | LB_ON=n2 {TASK} | LB_ON=n2 cat")
                if (result.stdout, result.returncode) != ("text\n", 0):
                    self.assertNotEqual(result.returncode, 0)
                    self.assertIn("n2", result.stderr)
                self.assertIn((self.work / "runs").read_text(), ("", "run\n"))

    def test_a_pinned_task_fails_with_the_cause_and_is_not_charged(self):
        with self.limited_group(2) as members:
            members.write_text(str(self.pool.pid("n2", "lbrm")))
            self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true unborn"), 126, "cannot run on n2: it cannot .*: Resource temporarily")
        self.assertNotIn("unborn", self.pool.lbc("acct", "--json"))

    @unittest.skipIf(SANITIZED, "LeakSanitizer needs a thread")
    def test_a_stand_in_needs_no_process_beside_its_own(self):
        with self.limited_group(2) as members:
            self.check(f"echo $$ >{members}; LB_ON=n2 printenv LB_MACHINE; :", "n2\n")

    @unittest.skipIf(SANITIZED, "LeakSanitizer needs a thread")
    def test_a_shell_that_cannot_fork_says_so_and_leaves_no_task(self):
        with self.limited_group(2) as members:
            result = self.pool.sh(f"echo $$ >{members}; LB_ON=n2 cat | LB_ON=n2 cat; echo went on")
            self.assert_fails(result, 2, "cannot fork")
            wait_until(lambda: not self.pool.strays(), "no task is left")


class OnSmallDisk(Pair):
    def __init__(self):
        if os.geteuid() != 0:
            raise unittest.SkipTest("a small disk needs root")
        super().__init__()
        self.disk = self.new_folder()
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m,mode=700", "tmpfs", self.disk], check=False).returncode:
            super().remove()
            raise unittest.SkipTest("no tmpfs can be mounted here")
        self.dir = self.disk / "pool"
        self.env["LB_DIR"] = str(self.dir)

    @contextlib.contextmanager
    def full(self, pages_left=0):
        filler = self.disk / "filler"
        with contextlib.suppress(OSError):
            filler.write_bytes(bytes(1 << 20))
        os.truncate(filler, filler.stat().st_size - pages_left * PAGE)
        try:
            yield
        finally:
            filler.unlink()

    def remove(self):
        subprocess.run(["umount", "--lazy", self.disk], check=True)
        super().remove()


class Disk(ExhaustionTest):
    make_pool = OnSmallDisk

    def setUp(self):
        super().setUp()
        wait_until(lambda: not list(self.pool.dir.glob("*/tasks/*")), "no entry is left to free its space")

    def test_commands_run_while_the_pools_folder_is_full(self):
        self.restart()
        with self.pool.full():
            self.assert_runs_once(f"LB_ON=any {TASK} <<<text")
            self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true"), 126, "cannot keep accounts.*No space left")
            self.check(f"TMPDIR={self.pool.disk}; wc -c <<E\n$(seq 100000)\nE", "588895\n")
            self.pool.lbc("status")
            self.pool.lbc("reconfig")
        self.await_recovery()

    def test_a_tasks_output_that_does_not_fit_fails_the_command(self):
        for script in ("LB_ON=n2 seq 9999 >$f", "LB_ON=n2 seq 9999 >>$f", "{ LB_ON=n2 seq 9999; } >$f",
                       "seq 9999 | LB_ON=n2 cat >$f", "LB_ON=n2 seq 9999 >>$f & wait $!"):
            with self.subTest(script):
                file = self.work / "disk" / "output"
                file.parent.mkdir(exist_ok=True)
                subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8k", "tmpfs", file.parent], check=True)
                try:
                    self.assert_fails(self.pool.sh(f"f={file}; {script}"), 1, "No space left on device")
                finally:
                    subprocess.run(["umount", "--lazy", file.parent], check=True)

    def test_each_task_is_charged_once_and_whole(self):
        # One of these entries ends where its page does, so that its keeper's notes need another.
        sizes = range(PAGE - 400, PAGE - 200, 25)
        (self.work / "wait").write_text("echo $$ >$0; until [ -e go ]; do sleep 0.05; done")
        shell = self.pool.spawn("".join(f"LB_ON=n2 sh -c '. ./wait' {size} {'x' * size} &\n" for size in sizes) + "wait")
        for size in sizes:
            self.pool.read_pid(str(size))
        accounts = self.pool.dir / "n2" / "lb.acct"
        with self.pool.full(pages_left=3):
            (self.work / "go").touch()
            finish(shell)
            wait_until(lambda: "cannot be written" in self.pool.run(["lbc", "status"]).stdout, "it is reported")
        self.setUp()
        lines = accounts.read_text().splitlines()
        self.assertEqual([line for line in lines if not line.endswith(" end")], [])
        for size in sizes:
            self.assertEqual([" outcome=exit " in line for line in lines if f" arg={size} " in line], [True])

    def test_what_lbtim_has_learnt_is_saved_once_there_is_room(self):
        costs = self.pool.dir / "n1" / "lbtim" / "costs"
        lesson = "FROM USER n1\nTOxx TIMx n1\nTASK\n0 /bin/{}\nDONE 1000 1000 1\nENDx\n"
        self.pool.talk("n1", "lbtim", lesson.format("before"))
        wait_until(lambda: costs.exists() and "before" in costs.read_text(), "it is saved")
        self.pool.lbc("restart", "lbtim")
        log = self.pool.dir / "n1" / "lbtim.log"
        with self.pool.full():
            self.pool.talk("n1", "lbtim", lesson.format("during"))
            self.assertIn("before", costs.read_text())
            wait_until(lambda: "No space left" in log.read_text(), "it is logged")
        wait_until(lambda: "during" in costs.read_text(), "it is saved")

    def test_the_history_gets_no_half_command(self):
        history = self.pool.disk / "history"
        history.write_text("#lbsh history 1\necho old\n")
        with self.pool.full():
            shell = self.pool.start(["lbsh", "-i"], env={"HISTFILE": str(history)}, stdin=subprocess.PIPE)
            out, err = shell.communicate(f": {'x' * PAGE}\necho new\n")
        self.assertIn("new\n", out)
        self.assertIn("No space left on device", err)
        self.assertEqual(history.read_text(), "#lbsh history 1\necho old\necho new\n")

    def test_lbc_up_names_the_cause_and_works_once_there_is_room(self):
        for pages in range(0, 36, 5):
            with self.subTest(pages):
                with self.pool.full():
                    self.pool.lbc("down")
                subprocess.run(["rm", "-r", self.pool.dir], check=True)
                with self.pool.full(pages):
                    result = self.pool.run(["lbc", "up", "--local", "2"])
                if result.returncode != 0:
                    self.assertIn("No space left on device", result.stderr)
                self.pool.up()
                self.check("LB_ON=n2 printenv LB_MACHINE", "n2\n")
