"""lbc up --slurm on a real Slurm of three nodes, one CPU each."""

import signal
import unittest

from harness import finish, wait_until
from peers import PeerPool

SLURMS_OWN = ("munged", "slurmctld", "slurmd", "slurmscriptd")


class Slurm(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.pool = PeerPool("slurm", "/usr/sbin/slurmd")
        cls.addClassCleanup(cls.pool.close)
        cls.pool.env["SLURM_CONF"] = str(cls.pool.config)

    def tearDown(self):
        self.pool.lbc("down")
        self.assertEqual(self.queue(), "")
        wait_until(lambda: not any(self.pool.programs(host, but=SLURMS_OWN) for host in self.pool.machines), "nothing is left")

    def queue(self, *options):
        return self.pool.run(["squeue", "--noheader", "--format=%i", *options]).stdout.strip()

    def test_a_job_of_its_own_keeps_within_its_grant(self):
        pool = self.pool
        self.assertEqual(pool.lbc("up", "--slurm", "2", "--", "--exclude=a", "--mem", "200"), "The pool is up: a b c\n")
        self.assertEqual(pool.sh("LB_ON=b hostname | LB_ON=c sh -c 'cat; nproc'").stdout, "b\n1\n")
        load = pool.status("b")["load"]
        self.assertEqual((load["ncpus"], load["freemem"] <= 200 * 1024), (1, True))
        greedy = pool.sh("LB_ON=b python3 -c 'import time; a = b\"x\" * 300 * 2**20; time.sleep(1000)'; echo $?")
        self.assertEqual(greedy.stdout, "137\n")

        job = self.queue()
        pool.lbc("stop", "lbrm", "--on", "b")
        pool.lbc("up", "--slurm", "2")
        self.assertEqual((self.queue(), pool.status("b")["state"]), (job, "up"))

    def test_nodes_drain_before_the_time_limit_and_the_pool_outlives_them(self):
        pool = self.pool
        pool.lbc("up", "--slurm", "1", "--drain", "59", "--", "--nodelist=b", "--time=1")
        wait_until(lambda: pool.status("b")["drained"], "b is drained")
        self.assertIn("near its time limit", pool.sh("LB_ON=b hostname").stderr)
        pool.run(["scancel", self.queue()])
        wait_until(lambda: not self.queue(), "the job has ended")
        self.assertEqual(pool.sh("LB_ON=any hostname").stdout, "a\n")
        self.assertIn("has ended", pool.run(["lbc", "up"]).stderr)
        pool.lbc("up", "--slurm", "1", "--", "--nodelist=b")
        self.assertEqual(pool.sh("LB_ON=any hostname").stdout, "b\n")

    def test_a_queued_job_shows_progress_and_is_cancelled_with_lbc(self):
        for cancel in (lambda waiting: waiting.send_signal(signal.SIGTERM), lambda _: self.pool.lbc("down")):
            waiting = self.pool.start(["lbc", "up", "--slurm", "1", "--", "--hold"])
            self.assertRegex(waiting.stderr.readline() + waiting.stderr.readline(), r"submitted job \d+\n.*is queued.*JobHeldUser")
            cancel(waiting)
            self.assertEqual((finish(waiting).returncode, self.queue()), (1, ""))

    def test_what_slurm_refuses_is_reported(self):
        result = self.pool.run(["lbc", "up", "--slurm", "1", "--", "--partition=none"])
        self.assertEqual(result.returncode, 1)
        self.assertIn("nvalid partition", result.stderr)
        self.assertRegex(self.pool.run(["lbc", "up", "--slurm", "9"]).stderr, "cluster cannot give .* is cancelled")

    def test_within_an_allocation_it_uses_that_one_and_leaves_it(self):
        script = "lbc up --slurm 2 && LB_ON=c lbsh -c hostname && srun -N2 true && lbc down && squeue -h -o%T"
        self.assertEqual(self.pool.run(["salloc", "-Q", "-N2", "--exclude=a", "sh", "-c", script]).stdout,
                         "The pool is up: a b c\nc\nThe pool is down.\nRUNNING\n")
        wait_until(lambda: not self.queue(), "the job has ended")

    def test_a_batch_scripts_pool_ends_with_its_job(self):
        output = self.pool.work / "output"
        self.pool.run(["sbatch", "-N2", "--exclude=a", "-o", output, "--wrap", "lbc up --slurm 2 && LB_ON=any lbsh -c hostname"])
        wait_until(lambda: not self.queue(), "the job has ended")
        self.assertEqual(output.read_text(), "The pool is up: b c\nc\n")
        wait_until(lambda: not self.pool.processes(), "the pool has ended")

    def test_the_users_defaults_neither_hide_the_job_nor_keep_it(self):
        defaults = {"SBATCH_WAIT": "1", "SQUEUE_LICENSES": "none", "SCANCEL_PARTITION": "other"}
        self.assertEqual(self.pool.run(["lbc", "up", "--slurm", "1", "--", "--nodelist=b"], env=defaults).stdout, "The pool is up: a b\n")
        self.assertEqual((self.pool.run(["lbc", "down"], env=defaults).stdout, self.queue()), ("The pool is down.\n", ""))

    def test_the_last_task_of_an_array_knows_its_own_job(self):
        script = 'test $SLURM_ARRAY_TASK_ID = 1 || { lbc up --slurm 1 && cat "$LB_DIR/lb.slurm" && lbc down; }'
        output = self.pool.work / "output"
        self.pool.run(["sbatch", "--array=1-2%1", "--nodelist=b", "-o", output, "--open-mode=append", "--wrap", script])
        wait_until(lambda: not self.queue(), "the job has ended")
        self.assertRegex(output.read_text(), r"(?s)The pool is up: b\n.*JOBx \d+ % lbsh-")
