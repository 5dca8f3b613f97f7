"""Clocks that differ between machines, or jump."""

import json
import subprocess
import unittest
from pathlib import Path

from harness import DAEMONS, SANITIZED, TESTS, LoopbackPool, PoolTest, finish, wait_until

FAKETIME = next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"), None)


class PoolWithClocks(LoopbackPool):
    machines = ("n1", "n2")

    def up(self):
        subprocess.run(["cc", "-shared", "-fPIC", TESTS / "pool/real_timers.c", "-o", self.root / "timers.so"], check=True)
        super().up()

    def set_clock(self, machine, offset):
        (self.root / "clock").write_text(offset)
        return (self.root / "clock").rename(self.root / f"{machine}.clock")

    def clock_of(self, machine):
        return {"LD_PRELOAD": f"{self.root}/timers.so {FAKETIME}",
                "FAKETIME_TIMESTAMP_FILE": str(self.root / f"{machine}.clock"),
                "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1", "NO_FAKE_STAT": "1"}

    def restart_with_clocks(self, *offsets):
        for machine, offset in zip(self.machines, offsets):
            self.set_clock(machine, offset)
            result = self.run(["lbc", "restart", "--on", machine], env=self.clock_of(machine))
            assert result.returncode == 0, result.stderr
            for daemon in DAEMONS:
                assert FAKETIME.name in Path(f"/proc/{self.pid(machine, daemon)}/maps").read_text()


@unittest.skipIf(SANITIZED or not FAKETIME, "it needs libfaketime, which cannot be loaded beside the sanitizers")
class Clocks(PoolTest):
    make_pool = PoolWithClocks

    def await_use(self):
        wait_until(lambda: self.pool.sh("LB_ON=any printenv LB_MACHINE").stdout == "n2\n", "n2 is used")

    def test_machines_years_apart_work_together(self):
        for offsets in (("+0", "-20y"), ("-20y", "+0"), ("+0", "+5y")):
            with self.subTest(offsets):
                self.pool.restart_with_clocks(*offsets)
                self.check("LB_ON=n2 seq 2 | LB_ON=n2 wc -l", "2\n")
                self.await_use()

    def test_a_clock_past_the_certificates_end_is_named_as_a_cause(self):
        self.pool.restart_with_clocks("+11y", "+0")
        self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true"), 126, "certificate has expired")
        self.pool.set_clock("n1", "+0")
        self.await_use()

    def test_a_jump_disturbs_neither_a_task_nor_its_account(self):
        for jump in ("-400d", "+400d"):
            with self.subTest(jump):
                self.setUp()
                self.pool.restart_with_clocks("+0", "+0")
                shell = self.pool.spawn(f"mkfifo go; LB_ON=n2 sh -c 'echo $$ >pid; cat go' {jump}")
                self.pool.read_pid("pid")
                for machine in self.pool.machines:
                    self.pool.set_clock(machine, jump)
                self.assertIn(jump, self.pool.lbc("top", "--json"))
                self.await_use()
                (self.work / "go").write_text("done\n")
                result = finish(shell)
                self.assertEqual((result.stdout, result.stderr, result.returncode), ("done\n", "", 0))
                records = json.loads(self.pool.lbc("acct", "--json"))["records"]
                [record] = [each for each in records if jump in each["arguments"]]
                self.assertTrue(0 <= record["end"] - record["start"] < 86400, record)

    def test_the_shells_stopwatches_ignore_a_jump(self):
        clock = self.pool.set_clock("n1", "+0")
        self.check(f"""TIMEFORMAT=%0R; took=$( {{ time echo -400d >{clock}; }} 2>&1 )
                       echo $((took >= 0 && took < 86400)) $((SECONDS >= 0 && SECONDS < 86400))
                       printf '%(%s)T' -1 >now; echo $(($(<now) < $(LD_PRELOAD= date +%s) - 86400))""",
                   "1 1\n1\n", env=self.pool.clock_of("n1"))
