"""A keeper serves one task after another, and none of them can tell."""

import json
import os
import signal

from harness import PoolTest, state_of, wait_until

KEEPER = "LB_ON=n2 sh -c 'echo $PPID'"


class Keepers(PoolTest):
    def setUp(self):
        super().setUp()
        self.dismiss_keepers()

    def dismiss_keepers(self):
        self.pool.lbc("reconfig")
        wait_until(lambda: not self.pool.strays(), "no keeper is left")

    def in_one_keeper(self, first, second):
        """What the second command prints, after the first in the same keeper. Keepers retire, so it may take some tries."""
        def attempt():
            self.dismiss_keepers()
            lines = self.pool.sh(f"{first}; sleep 0.05; {second}").stdout.splitlines()
            return lines[0] == lines[1] and lines[2:]

        return wait_until(attempt, "one keeper has served both")

    def test_nothing_of_one_task_is_left_for_the_next(self):
        show = "sh -c 'echo $PPID; umask; ulimit -n; pwd; nice; ls /proc/$$/fd; grep ^Sig[BI] /proc/self/status; echo ${X-unset}'"
        usual = self.pool.sh(f"LB_ON=n2 {show}").stdout.splitlines()[1:]
        odd = "(umask 777; ulimit -n 50; trap '' INT USR1; cd /; X=1 nice lbrun --on n2 sh -c 'echo $PPID' 5</dev/null)"
        self.assertEqual(self.in_one_keeper(odd, f"LB_ON=n2 {show}"), usual)

    def test_each_task_is_charged_for_its_own_use(self):
        heavy = "LB_ON=n2 sh -c 'echo $PPID; dd if=/dev/zero of=/dev/null bs=60M count=4 status=none' heavy"
        self.in_one_keeper(heavy, "LB_ON=n2 sh -c 'echo $PPID; echo done' light")
        records = json.loads(self.pool.lbc("acct", "--json"))["records"]
        first, second = ([each for each in records if word in each["arguments"]][-1] for word in ("heavy", "light"))
        self.assertGreater(first["memory_kb"], 60000)
        self.assertLess(second["memory_kb"], 60000)
        self.assertLess(second["cpu_seconds"], first["cpu_seconds"])

    def test_what_a_task_leaves_running_does_not_die_with_a_later_one(self):
        self.pool.sh("LB_ON=n2 sh -c 'sleep 600 </dev/null >/dev/null 2>&1 & echo $! >left'")
        left = self.pool.read_pid("left")
        self.addCleanup(os.kill, left, signal.SIGKILL)
        self.assertEqual(self.pool.sh("LB_ON=n2 sh -c 'kill -KILL $PPID; exec sleep 600'").returncode, 125)
        self.pool.sh("LB_ON=n2 sh -c 'kill -TERM 0'")
        wait_until(lambda: list(self.pool.strays()) == [left], "the keepers have retired")
        self.assertEqual(state_of(left), "S")

    def test_a_free_keeper_may_die(self):
        for _ in range(3):
            keeper = int(self.pool.sh(KEEPER).stdout)
            if state_of(keeper):
                os.kill(keeper, signal.SIGKILL)
            wait_until(lambda: not state_of(keeper), "it has ended")
        self.check("LB_ON=n2 printenv LB_MACHINE", "n2\n")
