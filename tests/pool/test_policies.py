"""The published policies in the real daemons, and `lbc sim`."""

import collections
import json
import re
import unittest
import xml.dom.minidom

from harness import Pool, PoolTest, finish, wait_until

POLICIES = ("default", "round-robin", "nlba", "dba", "mlsrr", "edba-cpu", "edba-pm", "hsweb")
SCENARIO = "MACHINE a b cpus=0.5\nMACHINE c cpus=2 group=far\nTASKS 60 cpu=exp:0.5 every=0-0.2\n"


class Daemons(PoolTest):
    def use(self, policy, *lines):
        self.pool.configure("n1", "send", "\n".join(
            ("ELIGIBLE", "COMMAND sh", "PLACEMENT", "MACHINE *", f"POLICY {policy}", *lines)))

    def reason(self):
        """For a program under a new path, since one that is known to be brief is just "too short to gain"."""
        program = self.pool.new_folder() / "sh"
        program.symlink_to("/bin/sh")
        return self.trace(f"{program} -c : | {program} -c :")

    def machines_of(self, count):
        result = self.pool.sh(f"for i in $(seq {count}); do sh -c 'echo ${{LB_MACHINE-n1}}' & done; wait")
        self.assertEqual((result.stderr, result.returncode), ("", 0))
        return collections.Counter(result.stdout.split())

    def test_every_policy_runs_every_job_and_names_itself(self):
        for policy in POLICIES[1:]:
            with self.subTest(policy):
                self.use(policy)
                self.assertEqual(self.machines_of(12).total(), 12)
                self.assertIn(f"({policy}: ", self.reason())

    def test_round_robin_is_even_and_biases_go_by_group(self):
        self.use("round-robin")
        self.assertEqual(self.machines_of(12), {"n1": 4, "n2": 4, "n3": 4})
        self.use("dba", "GROUP pair n1 n2")
        # Earlier tasks may still show in the loads, and so in the biases.
        wait_until(lambda: self.machines_of(40)["n3"] > 18, "n3 gets as much as the pair")

    def test_a_wrong_policy_is_refused_and_the_old_one_holds(self):
        self.use("round-robin")
        path = self.pool.dir / "n1" / "lb.config.send"
        path.write_text(path.read_text().replace("round-robin", "robin"))
        for command in (["check", path], ["reconfig"]):
            result = self.pool.run(["lbc", *command])
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("lb.config.send:6: 'robin' is not a policy; there are default,", result.stderr)
        self.assertIn("(round-robin: ", self.reason())

    def test_hsweb_measures_the_links(self):
        self.use("hsweb")
        log = self.pool.dir / "n1" / "lbsm.log"
        wait_until(lambda: {"n2", "n3"} <= set(
            re.findall(r"link to (\w+) has a latency of [1-9]\d* us, and carries [1-9]", log.read_text())),
            "both links are measured")

    def test_edba_pm_moves_what_waits_behind_a_long_task(self):
        self.use("edba-pm")
        # Only on n2 does a task last. A third are bound for it, and a dozen may start before that shows.
        task = "if [ \"$LB_MACHINE\" = n2 ]; then until [ -e go ]; do :; done; fi; echo >>ended"
        shell = self.pool.spawn(f"for i in $(seq 120); do sh -c '{task}' & done; wait")
        ended = self.work / "ended"
        try:
            wait_until(lambda: ended.exists() and len(ended.read_text()) > 90, "n2's queue has gone elsewhere")
        finally:
            (self.work / "go").touch()
        self.assertEqual((finish(shell).returncode, len(ended.read_text())), (0, 120))

    def test_real_accounts_can_be_replayed(self):
        self.check("LB_ON=n2 seq 1; LB_ON=n2 seq 1", "1\n1\n")
        def replay():
            accounts = self.pool.dir / "n2" / "lb.acct"
            result = self.pool.run(["lbc", "sim", "--json", "--replay", accounts])
            return result.returncode == 0 and result.stdout
        report = json.loads(wait_until(replay, "the accounting file has the tasks"))
        self.assertEqual({each["finished"] for each in report["policies"]}, {report["tasks"]})


class Simulator(unittest.TestCase):
    """It needs no pool."""

    def setUp(self):
        self.place = Pool()
        self.addCleanup(self.place.remove)
        (self.place.work / "pool.sim").write_text(SCENARIO)

    def sim(self, words):
        return self.place.lbc("sim", *words.split())

    def test_nlba_gives_the_papers_tables(self):
        first = json.loads(self.sim("choose --policy nlba --cpu 91,86,56,83,80,92 --json"))
        self.assertEqual((first["node"], first["priorities"]), (3, [0.9, 1.4, 4.4, 1.7, 2.0, 0.8]))
        self.assertIn("chooses node 3.", self.sim("choose --policy nlba --cpu 81,93,42,76,86,94,71,65,42,89,97,78,69,42,84"))
        self.assertIn("chooses node 11.", self.sim("choose --policy nlba --cpu 9,9,9,9,9,9,9,9,9,9,8.5,8.5"))

    def test_aggregation_reports_each_cycle(self):
        report = json.loads(self.sim("aggregate --scheme symmetric --bits 12 --nodes 4096 --json"))
        self.assertEqual((report["messages"], len(report["sd_by_cycle"]), report["sd_by_cycle"][-1]), (4096 * 22, 12, 0))
        self.assertGreater(report["hops"], report["messages"])

    def test_the_seed_decides_everything(self):
        for words in ("pool.sim --json", "aggregate --scheme jelasity --nodes 500 --churn 5"):
            self.assertEqual(self.sim(words), self.sim(f"{words} --seed 1"))
            self.assertNotEqual(self.sim(words), self.sim(f"{words} --seed 2"))

    def test_all_policies_are_compared_and_plotted(self):
        rows = [line.split() for line in self.sim("pool.sim --svg plot.svg").splitlines()[2:]]
        self.assertEqual([row[:2] for row in rows], [[policy, "60"] for policy in POLICIES])
        plot = xml.dom.minidom.parse(str(self.place.work / "plot.svg"))
        self.assertEqual(len(plot.getElementsByTagName("polyline")), len(POLICIES))

    def test_bad_input_is_refused(self):
        for words, complaint in {
            "": "name a FILE", "missing": "missing: No such file", "/dev/zero": "at most 16 MiB",
            "/dev/null": "there is no MACHINE", "pool.sim --policy best": "best not in",
            "pool.sim --svg no/plot.svg": "no/plot.svg: No such", "--replay pool.sim": "holds no records",
            "choose --cpu 5,,6": "'' is not a number", "choose --cpu 5,101": "101 is not from 0 to 100",
            "choose --cpu nan": "not from 0 to 100", "aggregate --nodes -1": "not a whole number",
            "aggregate --bits 4 --nodes 17": "room for 16 nodes", "aggregate --bits 64 --nodes 2": "from 1 to 32",
            "aggregate --nodes 9 --churn 101": "from 0 to 100",
        }.items():
            with self.subTest(words):
                result = self.place.run(["lbc", "sim", *words.split()])
                self.assertEqual((result.stdout, result.returncode > 0), ("", True))
                self.assertIn(complaint, result.stderr)
