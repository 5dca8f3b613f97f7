"""Where commands run, and what the shell says of it."""

import collections
import lzma
import re

from harness import HostPool, LoopbackPool, Pool, PoolTest, finish, kill_and_wait, wait_until

COMPRESS = 'for f in in/*; do xz -c "$f" >"out/${f#in/}" & done; wait'
PLAN = "( sort f | uniq | gzip ){} xz g"


def compress_files(test, count):
    """Checks the results, and returns how many commands ran on each machine."""
    for folder in ("in", "out"):
        (test.work / folder).mkdir()
    texts = {f"file {n}": "".join(f"{n * i % 9973} {i}\n" for i in range(30000)).encode() for n in range(count)}
    for name, text in texts.items():
        (test.work / "in" / name).write_bytes(text)
    trace = test.trace(COMPRESS)
    test.assertEqual({path.name: lzma.decompress(path.read_bytes()) for path in (test.work / "out").iterdir()}, texts)
    return collections.Counter(re.findall(r"runs (?:locally )?on (\w+)", trace))


class Loopback(PoolTest):
    def test_a_burst_is_spread_over_every_machine(self):
        counts = compress_files(self, 9)
        self.assertEqual((sorted(counts), counts.total()), (["n1", "n2", "n3"], 9))

    def test_lb_on(self):
        for value, machines in (("n2", ["n2"]), ("N3", ["n3"]), ("any", ["n2", "n3"]), ("n1", ["here"]),
                                ("local", ["here"]), ("auto", ["here"]), ("", ["here"])):
            with self.subTest(value):
                result = self.pool.sh(f"LB_ON={value} sh -c 'printf ${{LB_MACHINE-here}}'")
                self.assertIn(result.stdout, machines)

    def test_an_unknown_machine_is_an_error(self):
        self.assert_fails(self.pool.sh("LB_ON=n9 touch made"), 126, "touch: cannot run on n9: the pool has no such")
        self.assert_fails(self.pool.sh("LB_ON='a b\n' touch made"), 126, r"cannot run on a b\\n")
        self.assertEqual(list(self.work.iterdir()), [])

    def test_a_missing_program_names_the_machine(self):
        self.assert_fails(self.pool.sh("LB_ON=n2 no-such"), 127, "no-such: not found on n2")

    def test_a_tasks_commands_do_not_hop_again(self):
        self.check("export LB_ON=n2; lbsh -c 'echo ${LB_ON-unset}; LB_ON=n3 printenv LB_MACHINE'", "unset\nn2\n")

    def test_the_trace_says_where_and_why_and_is_not_redirected(self):
        trace = self.trace("LB_ON=n2 seq 1 >file 2>&1; LB_ON=n3 seq 2 2>&1 | LB_ON=local cat >>file")
        self.assertEqual(sorted(trace.splitlines()), ["lbsh: line 1: cat: runs locally on n1 (LB_ON=local)",
                                                      "lbsh: line 1: seq 1: runs on n2 (LB_ON=n2)",
                                                      "lbsh: line 1: seq 2: runs on n3 (LB_ON=n3)"])
        self.assertEqual((self.work / "file").read_text(), "1\n1\n2\n")

    def test_a_users_own_sort_is_not_the_eligible_one(self):
        self.assertIn("not eligible", self.trace("cp /bin/true sort; ./sort"))

    def test_a_stage_that_must_stay_leaves_the_others_free(self):
        trace = self.trace("LB_ON=any; cat /proc/uptime | wc -l >count")
        self.assertRegex(trace, r"cat /proc/uptime: runs locally")
        self.assertRegex(trace, r"wc -l: runs on n[23]")
        self.assertEqual((self.work / "count").read_text(), "1\n")

    def test_a_reserved_stage_comes_home_if_its_redirection_requires(self):
        result = self.pool.sh("LB_ON=any; LB_TRACE=1; cat </proc/sys/kernel/ostype | tr a-z A-Z")
        self.assertEqual(result.stdout, "LINUX\n")
        self.assertRegex(result.stderr, "cat: runs locally.*descriptor 0")

    def plan(self, script):
        return self.pool.run(["lbsh", "--plan", "-c", script]).stdout

    def test_the_plan_is_the_papers_query_and_reply(self):
        query, reply, rest = self.plan(PLAN.format(";")).split("ENDx\n")
        self.assertRegex(query, r"^FROM USER n1\nTOxx LBSM n1\n")
        self.assertIn("TASK\n0 /bin/sort f\n1 /bin/uniq\n2 /bin/gzip\n3-NOPL /bin/xz g\n"
                      "COMM\n0 1\n1 2\nDPND\n0 3\n1 3\n2 3\n", query.replace("/usr", ""))
        self.assertRegex(reply, r"(?s)^FROM LBSM n1\nTOxx USER n1\n.*PLAC\n0 \w+\n1 LOCL\n2 \w+\nWHYx")
        self.assertEqual((rest, list(self.work.iterdir())), ("", []))

    def test_with_an_ampersand_nothing_is_for_later(self):
        plan = self.plan(PLAN.format(" &"))
        self.assertNotRegex(plan, "NOPL|DPND")
        self.assertRegex(plan, r"PLAC\n0 \w+\n1 LOCL\n2 \w+\n3 \w+\n")

    def test_a_pinned_task_is_reported_as_placed(self):
        self.assertRegex(self.plan("LB_ON=n3 cat f | gzip"), r"(?s)0-NOPL \S+/cat f\n1 .*PLAC\n0 n3\n.*ENDx.*PLAC\n1 ")

    def test_lbrun(self):
        def lbrun(*words):
            result = self.pool.run(["lbrun", *words])
            return result.stdout, result.returncode

        self.assertEqual(lbrun("--on", "n3", "sh", "-c", "echo $LB_MACHINE; exit 4"), ("n3\n", 4))
        self.assertEqual(lbrun("--", "echo", "--on"), ("--on\n", 0))
        self.assertEqual([lbrun(*words)[1] for words in ([], ["--on"], ["--what"], ["no-such"])], [2, 2, 2, 127])


class NoPool(PoolTest):
    @classmethod
    def setUpClass(cls):
        cls.pool = Pool()
        cls.addClassCleanup(cls.pool.close)

    def test_lbsh_is_simply_a_shell(self):
        self.check("seq 3 | sort -r | LB_ON=any gzip | gunzip", "3\n2\n1\n")
        self.assertFalse(self.pool.dir.exists())

    def test_a_pinned_command_fails(self):
        self.assert_fails(self.pool.sh("LB_ON=n2 seq 1"), 126, "cannot run on n2: there is no pool")

    def test_the_plan_says_so(self):
        plan = self.pool.run(["lbsh", "--plan", "-c", PLAN.format(";")]).stdout
        self.assertRegex(plan, r"(?s)3-NOPL.*ENDx\nThere is no pool, so all tasks would run locally")

    def test_a_dead_pool_is_no_pool(self):
        pool = LoopbackPool()
        self.addCleanup(pool.close)
        pool.up()
        for pid in pool.processes():
            kill_and_wait(pid)
        result = pool.sh("seq 3 | sort -r | LB_ON=any gzip | gunzip")
        self.assertEqual((result.stdout, result.stderr, result.returncode), ("3\n2\n1\n", "", 0))

    def test_a_script_can_start_its_own_pool(self):
        self.check("export LB_DIR=own; sort </dev/null; lbc up --local 2 >/dev/null; LB_ON=n2 printenv LB_MACHINE; lbc down",
                   "n2\nThe pool is down.\n")


class Hosts(PoolTest):
    @staticmethod
    def make_pool():
        return HostPool(("a", "b", "c", "d"), cores=0.4)

    def test_every_host_works(self):
        self.assertEqual(sorted(compress_files(self, 12)), ["a", "b", "c", "d"])

    def test_a_pipe_between_receivers_bypasses_the_origin(self):
        size = 20_000_000
        (self.work / "big").write_bytes(bytes(size))
        before = {host: int(self.pool.testbed("bytes", host)) for host in "ac"}
        self.check("LB_ON=b cat big | LB_ON=c wc -c", f"{size}\n")
        moved = {host: int(self.pool.testbed("bytes", host)) - before[host] for host in "ac"}
        self.assertLess(moved["a"], size / 50)
        self.assertGreater(moved["c"], size)

    def test_receivers_that_cannot_reach_each_other_pipe_through_the_origin(self):
        route = ["blackhole", "10.213.0.4/32"]
        self.pool.testbed("run", "b", "ip", "route", "add", *route)
        self.addCleanup(self.pool.testbed, "run", "b", "ip", "route", "del", *route)
        wait_until(lambda: "d LA1" not in self.pool.talk("b", "lblim", "FROM USER b\nTOxx LIMx b\nALLx\nENDx\n"),
                   "b misses d")
        self.check("LB_ON=b seq 3 | LB_ON=d wc -l", "3\n")

    def test_any_host_can_be_the_origin(self):
        shell = self.pool.start([self.pool.on_origin([])[0], "run", "c", "lbsh", "-c", "LB_ON=a hostname"])
        self.assertEqual(finish(shell).stdout, "a\n")

    def test_a_quota_counts_as_part_of_a_cpu(self):
        self.assertRegex(self.pool.lbc("status"), r"\nb +up +0\.4 ")
