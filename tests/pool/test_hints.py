"""Senders learn what receivers accept."""

import os
import re
import signal

from harness import USER, PoolTest, wait_until


class Hints(PoolTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(self.pool.restore)
        self.pool.configure("n1", "send", "PLACEMENT\nMACHINE n2\nUPDATEPERIOD\n60")

    def hints(self, stamp="%"):
        return self.pool.talk("n1", "lbnet", f"FROM LBSM n1\nTOxx LBRM n2\nHINT {stamp}\nENDx\n")

    def change_quietly(self, rules):
        """As at a site, where no lbc tells the senders."""
        (self.pool.dir / "n2" / "lb.config.receive").write_text(f"LBCONFIG RECEIVE\n{rules}\nEND\n")
        os.kill(self.pool.pid("n2", "lbrm"), signal.SIGHUP)
        wait_until(lambda: not self.pool.status("n2")["problems"], "lbrm has read it")

    def where(self, command="printenv LB_MACHINE"):
        return self.pool.sh(f"LB_ON=any {command}").stdout.strip()

    def test_a_ban_costs_one_refusal_at_most_and_its_end_is_noticed(self):
        for ban in (f"NOTUSER {USER}", "LOCALGROUP no-such-group"):
            with self.subTest(ban):
                self.assertEqual(self.where(), "n2")
                before = self.pool.status("n2")["refusals"]
                self.change_quietly(self.pool.rules(ban))
                trace = self.trace("LB_ON=any; seq 1; tac; cksum; sort; seq 2")
                self.assertEqual(trace.count("runs locally"), 5)
                self.assertLessEqual(self.pool.status("n2")["refusals"] - before, 1)
                wait_until(lambda: re.search(f"hints rule out n2: .*{ban.split()[0]}", self.trace("LB_ON=any od")),
                           "the hints have come")
                self.change_quietly(self.pool.rules())
                wait_until(lambda: self.where() == "n2", "tasks go there again")

    def test_hints_are_asked_for_at_the_start(self):
        self.change_quietly(self.pool.rules(commands="COMMAND printenv"))
        before = self.pool.status("n2")["refusals"]
        self.pool.lbc("restart", "lbsm")
        wait_until(lambda: "hints rule out n2" in self.pool.run(["lbsh", "--plan", "-c", "LB_ON=any seq 1"]).stdout,
                   "the hints have come")
        self.assert_stays("seq 1", "hints rule out n2: .*not one of its listed commands")
        self.assertEqual((self.where(), self.pool.status("n2")["refusals"]), ("n2", before))

    def test_a_current_stamp_spares_the_rules(self):
        first = self.hints()
        stamp = re.search(r"HINT (\d+)", first)[1]
        self.assertIn(f"\nuser {USER}\n", first)
        self.assertNotIn("RULE", self.hints(stamp))
        self.change_quietly(self.pool.rules("NOTCOMMAND rm", "MACHINE n3", "NONE"))
        self.assertRegex(self.hints(stamp), "\nnotcommand rm\nENDx")
