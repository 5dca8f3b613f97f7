"""Components one by one, lbrc, draining, and lbc's prompt."""

import json
import os
import signal
import subprocess

from harness import PoolTest, finish, kill_and_wait, wait_until


class Control(PoolTest):
    def tearDown(self):
        for path in self.pool.dir.glob("*/lbrc"):
            path.unlink()
        self.pool.restore()

    def write(self, path, text):
        path.write_text(text)
        return path

    def closed_file(self, path):
        return self.write(path, "LBCONFIG RECEIVE\nMACHINE *\nNONE\nEND\n")

    def test_stop_start_and_show_one_component(self):
        untouched = self.pool.pid("n2", "lbnet")
        self.pool.lbc("stop", "LBRM", "--on", "n2")
        shown = self.pool.run(["lbc", "status", "lbrm"])
        self.assertEqual(shown.returncode, 1)
        self.assertRegex(shown.stdout, "n1 +lbrm +running\nn2 +lbrm +stopped\n")
        self.assertIn("n2: lbrm is not running; 'lbc up' starts", self.pool.run(["lbc", "status"]).stdout)
        self.pool.lbc("start", "lbrm", "--on", "n2")
        self.check("LB_ON=n2 printenv LB_MACHINE", "n2\n")
        self.assertEqual(self.pool.pid("n2", "lbnet"), untouched)

    def test_f_comes_before_lbrc_and_lbrc_before_the_default(self):
        self.closed_file(self.pool.dir / "n2" / "from-lbrc")
        self.write(self.pool.dir / "n2" / "lbrc", "# mine\r\n\treceivefile from-lbrc\r\n")
        self.pool.lbc("reconfig")
        self.assertIn("n2/from-lbrc:3", self.pool.sh("LB_ON=n2 /bin/true").stderr)
        given = self.closed_file(self.work / "given")
        self.pool.lbc("restart", "lbrm", "--on", "n2", "-f", "given")
        self.pool.lbc("restart", "lbrm", "--on", "n2")
        kill_and_wait(self.pool.pid("n2", "lbrm"))
        self.pool.lbc("up")
        self.assertIn(f"{given}:3", self.pool.sh("LB_ON=n2 /bin/true").stderr)
        given.write_text("LBCONFIG RECEIVE\n")
        self.assert_fails(self.pool.run(["lbc", "reconfig"]), 1, "given:1: END is missing")
        given.write_text(f"LBCONFIG RECEIVE\n{self.pool.rules()}\nEND\n")
        self.assertIn("has changed since it was read", self.pool.run(["lbc", "status"]).stdout)
        os.kill(self.pool.pid("n2", "lbrm"), signal.SIGHUP)
        wait_until(lambda: self.pool.sh("LB_ON=n2 /bin/true").returncode == 0, "SIGHUP has had its effect")
        self.pool.lbc("stop", "lbrm", "--on", "n2")

    def test_lbnet_enforces_the_file_that_lbsm_was_given(self):
        self.write(self.work / "send", "LBCONFIG SEND\nPLACEMENT\nMACHINE n3\nEND\n")
        self.pool.lbc("restart", "lbsm", "-f", "send")
        self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true"), 126, "n2 is not in PLACEMENT")
        self.pool.lbc("stop", "lbsm")

    def test_a_machine_may_only_send_or_only_receive(self):
        for machine, role in (("n2", "RECEIVE"), ("n3", "send")):
            self.write(self.pool.dir / machine / "lbrc", f"RUN {role}\n")
            self.pool.lbc("stop", "--on", machine)
        self.write(self.pool.dir / "n2" / "lb.config.send", "not needed")
        self.pool.lbc("up")
        self.pool.lbc("status")
        self.assertEqual(self.pool.status("n2")["components"],
                         {"lbnet": "running", "lblim": "running", "lbrm": "running", "lbtim": "off", "lbsm": "off"})
        self.check("LB_ON=n2 seq 3 | LB_ON=n2 tac", "3\n2\n1\n")
        self.assert_fails(self.pool.sh("LB_ON=n3 /bin/true"), 126, "it only sends")
        for request in ("EXEC\n0 true", "PIPE %\nEXEC\n0 true"):
            self.assertIn("only receives", self.pool.talk("n2", "lbnet", f"FROM USER n2\nTOxx LBRM n1\n{request}\nENDx\n"))

    def test_a_bad_lbrc_is_not_applied(self):
        lbrc = self.write(self.pool.dir / "n2" / "lbrc", "RUN lbrm\nRUN lbxx\n")
        self.assert_fails(self.pool.run(["lbc", "check", lbrc]), 2, "lbrc:2: 'lbxx' is none of")
        self.assert_fails(self.pool.run(["lbc", "reconfig"]), 1, "n2: .*lbrc:2")
        self.check("LB_ON=n2 printenv LB_MACHINE", "n2\n")

    def hold_a_task(self):
        shell = self.pool.spawn("mkfifo go; LB_ON=n2 sh -c 'echo $$ >pid; read x <go'")
        self.pool.read_pid("pid")
        return shell

    def test_a_user_has_only_so_many_tasks_even_across_a_restart(self):
        self.write(self.pool.dir / "n2" / "lbrc", "MAXTASKS 1\n")
        shell = self.hold_a_task()
        self.pool.lbc("restart", "lbrm", "--on", "n2")
        self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true"), 126, "limit of 1 tasks")
        (self.work / "go").write_text("\n")
        self.assertEqual(finish(shell).returncode, 0)
        self.check("LB_ON=n2 printenv LB_MACHINE", "n2\n")

    def test_drain(self):
        shell = self.hold_a_task()
        self.addCleanup(self.pool.lbc, "resume", "n2")
        self.assertEqual(self.pool.lbc("drain", "n2"), "n2 takes no new tasks; 1 still running\n")
        waiter = self.pool.start(["lbc", "drain", "n2", "--wait"])
        self.assert_fails(self.pool.sh("LB_ON=n2 /bin/true"), 126, "its owner has drained it")
        self.check("LB_ON=any printenv LB_MACHINE", "n3\n")
        self.assertEqual((self.pool.status("n2")["state"], waiter.poll()), ("drained", None))
        (self.work / "go").write_text("\n")
        self.assertEqual((finish(shell).returncode, finish(waiter).stdout), (0, "n2 takes no new tasks; 0 still running\n"))
        self.pool.lbc("restart", "lbrm", "--on", "n2")
        self.assertEqual(self.pool.status("n2")["state"], "drained")
        self.pool.lbc("resume", "n2")
        self.check("LB_ON=n2 printenv LB_MACHINE", "n2\n")

    def test_the_prompt_outlives_mistakes(self):
        self.closed_file(self.work / "a file")
        lbc = self.pool.start(["lbc"], stdin=subprocess.PIPE)
        out, err = lbc.communicate("what\n\nstop nothing\nhelp\nstop lbtim\nstatus tim --on n1\ncheck 'a file'\nquit\ndown\n")
        self.assertRegex(out, "(?s)reconfig.*lbtim on n1: stopped\n.*n1 +lbtim +stopped\na file: no errors\n$")
        self.assertRegex(err, "(?s)'what' is not a command.*'nothing' is none of")
        self.assertEqual(lbc.returncode, 0)

    def test_json_tells_of_failure_too(self):
        self.assertTrue(json.loads(self.pool.lbc("reconfig", "--json"))["ok"])
        bad = self.write(self.pool.dir / "n3" / "lb.config.receive", "")
        bad.write_bytes(b"LBCONFIG RECEIVE\nMACHINE *\n\xff\xc3\xa9\nEND\n")
        for words in (["reconfig"], ["check", bad], ["test", "-f", bad, "--", "sort"]):
            reply = json.loads(self.pool.run(["lbc", "--json", *words]).stdout)
            self.assertFalse(reply["ok"])
            self.assertIn(":3: '\\xff\xe9' is not a rule", reply["problems"][0])
