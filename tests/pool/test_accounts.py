"""The accounting file, lbc acct and lbc top."""

import json
import os
import pty
import select
import signal
import time

from harness import PATIENCE, USER, PoolTest, finish, kill_and_wait, wait_until


class Accounts(PoolTest):
    def acct(self, *words):
        return json.loads(self.pool.lbc("acct", "--json", *words))

    def record(self, word):
        found = [record for record in self.acct()["records"] if word in record["arguments"]]
        self.assertEqual(len(found), 1, word)
        return found[0]

    def await_filed(self, word, machine="n2"):
        file = self.pool.dir / machine / "lb.acct"
        wait_until(lambda: file.exists() and f"arg={word} " in file.read_text(), f"{word} is in the file")
        return file

    def start_waiting(self, word):
        shell = self.pool.spawn(f"mkfifo go; LB_ON=n2 sh -c 'echo $PPID >keeper; read x <go' {word}")
        self.pool.read_pid("keeper")
        return shell

    def test_a_record_has_it_all(self):
        began = time.time()
        self.pool.sh("head -c 300000 /dev/zero | LB_ON=n2 sh -c 'wc -c; exit 3' 'odd %\n\x1b[2Jword' | cat")
        record = self.record("odd %\n\x1b[2Jword")
        self.assertEqual([record[name] for name in ("receiver", "origin", "user", "account", "outcome", "status")],
                         ["n2", "n1", USER, USER, "exit", 3])
        self.assertTrue(began - 1 <= record["start"] <= record["end"] <= time.time() + 1)
        self.assertTrue(record["cpu_seconds"] > 0 and record["memory_kb"] > 0 and record["net_out_bytes"] > 0)
        self.assertTrue(300000 <= record["net_in_bytes"] < 400000, record)
        self.assertIn(r"odd %\n\x1b[2Jword", self.pool.lbc("acct"))

    def test_every_kind_of_end(self):
        self.pool.sh("LB_ON=n2 sh -c 'kill -TERM $$' killed; LB_ON=n2 ./absent missing")
        shell = self.start_waiting("orphaned")
        kill_and_wait(self.pool.read_pid("keeper"))
        finish(shell)
        ends = [(self.record(word)["outcome"], self.record(word)["status"]) for word in ("killed", "missing", "orphaned")]
        self.assertEqual(ends, [("signal", 143), ("noexec", 127), ("lost", 125)])

    def test_filters_and_sums(self):
        self.pool.sh("LB_ON=n2 factor 1; LB_ON=n2 factor 2; LB_ON=n3 factor 3; LB_ON=n3 nproc")
        for words, tasks in ((["--user", USER], 3), (["--user", "somebody-else"], 0), (["--machine", "N1"], 3),
                             (["--machine", "n2"], 0), (["--on", "n3"], 1)):
            self.assertEqual(self.acct("--command", "factor", *words)["total"]["tasks"], tasks, words)
        sums = {row["command"]: row for row in self.acct("--by", "command")["sums"]}
        self.assertEqual((sums["factor"]["tasks"], sums["nproc"]["tasks"]), (3, 1))
        self.assertAlmostEqual(sums["factor"]["cpu_seconds"],
                               sum(record["cpu_seconds"] for record in self.acct("--command", "factor")["records"]))
        self.assertRegex(self.pool.lbc("acct", "--command", "factor", "--by", "machine"), r"\nn1 +3 .*\ntotal +3 ")

    def test_a_crash_of_lbrm_loses_nothing(self):
        shell = self.start_waiting("survivor")
        self.pool.sh("LB_ON=n2 /bin/true just-before")
        kill_and_wait(self.pool.pid("n2", "lbrm"))
        (self.work / "go").write_text("\n")
        self.assertEqual(finish(shell).returncode, 0)
        self.assertEqual((self.record("survivor")["status"], self.record("just-before")["status"]), (0, 0))
        self.pool.lbc("start", "lbrm", "--on", "n2")
        self.await_filed("survivor")
        self.assertEqual(self.record("survivor")["outcome"], "exit")

    def test_the_file_can_be_rotated_or_torn(self):
        self.pool.sh("LB_ON=n3 /bin/true before")
        file = self.await_filed("before", "n3")
        old = file.rename(self.work / "old")
        file.write_text(old.read_text()[:60])
        self.pool.sh("LB_ON=n3 /bin/true after")
        self.await_filed("after", "n3")
        result = self.pool.run(["lbc", "acct", "--json", "--command", "true", "-f", old, "-f", file, "-f", old])
        self.assertEqual([record["arguments"] for record in json.loads(result.stdout)["records"]], [["before"], ["after"]])
        self.assertIn("lb.acct:1: left out", result.stderr)
        old.rename(f"{file}-20270101")
        file.with_suffix(".acct.2.gz").write_bytes(b"\x1f\x8b")
        listing = self.pool.run(["lbc", "acct", "--on", "n3"]).stdout
        self.assertRegex(listing, "(?s)before.*after")

    def test_top_shows_running_tasks(self):
        shell = self.start_waiting("visible")
        self.assertRegex(self.pool.lbc("top"), rf"(?s)n2 +up +\[#{{20}}\].*\nn2 +{USER} +n1 +\d+:\d\d +\S*sh -c .* visible\n")
        running = json.loads(self.pool.lbc("top", "--json"))["machines"][1]["running"]
        self.assertEqual([task["command"][-1] for task in running], ["visible"])

        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)
        top = self.pool.start(["lbc", "top"], stdin=terminal, stdout=terminal)
        shown = b""
        while shown.count(b"q quits") < 2 and select.select([master], [], [], PATIENCE)[0]:
            shown += os.read(master, 4096)
        os.write(master, b"q")
        self.assertEqual((finish(top).returncode, shown.count(b"q quits") >= 2, b"visible" in shown), (0, True, True))
        os.killpg(shell.pid, signal.SIGTERM)
        finish(shell)
