"""A machine runs only what its owner allowed, and sends only where its owner allowed."""

import os
import shutil
import signal

from harness import USER, PoolTest, finish, wait_until


class Rules(PoolTest):
    def tearDown(self):
        self.pool.restore()

    def receive(self, *lines, **choices):
        self.pool.configure("n2", "receive", self.pool.rules(*lines, **choices))

    def assert_refused(self, reason, script="LB_ON=n2 touch made"):
        self.assert_fails(self.pool.sh(script), 126, f"cannot run on n2: .*{reason}")
        self.assertFalse((self.work / "made").exists())

    def assert_accepted(self):
        self.check("LB_ON=n2 printenv LB_MACHINE", "n2\n")

    def break_file(self, machine, kind, text, *daemons):
        """As an owner might, behind lbc's back."""
        (self.pool.dir / machine / f"lb.config.{kind}").write_text(text)
        for daemon in daemons:
            os.kill(self.pool.pid(machine, daemon), signal.SIGHUP)

    def test_a_machine_that_is_not_named_is_refused_whatever_it_claims(self):
        self.pool.configure("n2", "receive", self.pool.rules().replace("*", "n3"))
        self.assert_refused("names n1")
        request = "FROM USER n3\nTOxx LBRM n2\nEXEC\n0 /bin/true\nENDx\n"
        self.assertRegex(self.pool.talk("n1", "lbnet", request), "0 RFUS hard .* names n1")
        self.assertIn("0 ACPT", self.pool.talk("n3", "lbnet", request))

    def test_a_command_list_means_the_receivers_own_programs(self):
        self.receive(commands="COMMAND sort printenv")
        shutil.copy(shutil.which("sort"), self.work)
        self.check("echo a | LB_ON=n2 /bin/sort", "a\n")
        self.assert_refused("not one of its listed", "LB_ON=n2 ./sort")
        self.assert_refused("--compress-prog=sh", "LB_ON=n2 sort --compress-prog=sh")
        self.assert_refused("LD_LIBRARY_PATH", "LD_LIBRARY_PATH=. LB_ON=n2 sort")
        self.check("PATH=.:$PATH LB_ON=n2 printenv PATH", self.pool.env["PATH"] + "\n")

    def test_a_cut_short_receive_file_refuses_everything(self):
        self.break_file("n2", "receive", "LBCONFIG RECEIVE\n" + self.pool.rules(), "lbrm")
        wait_until(lambda: self.pool.sh("LB_ON=n2 /bin/true").returncode, "lbrm has read it")
        self.assert_refused("lb.config.receive:5: END is missing")
        self.assertIn("END is missing", self.pool.run(["lbc", "status"]).stdout)

    def test_a_bad_send_file_keeps_everything_here(self):
        self.break_file("n1", "send", "LBCONFIG SEND\nPLACEMENT\nMACHINES *\nEND\n", "lbsm", "lbnet")
        wait_until(lambda: self.pool.sh("LB_ON=n2 /bin/true").returncode, "lbnet has read it")
        self.assert_refused("lb.config.send:3")
        self.assert_stays("seq 1", "allows no other machine")

    def test_reconfig_applies_no_bad_file(self):
        self.break_file("n2", "receive", "LBCONFIG RECEIVE\nMACHINE *\nALLUSER\nEND\n")
        self.assert_fails(self.pool.run(["lbc", "reconfig"]), 1, "n2: .*:3: 'ALLUSER' is not a rule")
        self.assert_accepted()

    def test_nothing_goes_outside_placement(self):
        self.pool.configure("n1", "send", "PLACEMENT\nMACHINE n3")
        self.assert_refused("not in PLACEMENT")
        self.check("LB_ON=any printenv LB_MACHINE", "n3\n")

    def test_nor_does_anything_that_follows_a_harmless_message(self):
        self.pool.configure("n1", "send", "PLACEMENT\nMACHINE n3\nNOTCOMMAND touch")
        for machine, first in (("n2", "STAT"), ("n3", "HINT %")):
            envelope = f"FROM USER n1\nTOxx LBRM {machine}\n"
            with self.pool.connect("n1", "lbnet") as connection, connection.makefile() as replies:
                connection.sendall(f"{envelope}{first}\nENDx\n{envelope}EXEC\n0 /bin/touch {self.work}/made\nENDx\n".encode())
                self.assertEqual(replies.read().count("ENDx"), 1)
        self.assertIn("EROR forbidden", self.pool.talk("n1", "lbnet", "FROM USER n1\nTOxx LIMx n2\nLOCL\nDATA x\nENDx\n"))
        self.assertFalse((self.work / "made").exists())

    def test_the_send_file_keeps_commands_and_users_here(self):
        (self.work / "link").symlink_to(shutil.which("touch"))
        self.pool.configure("n1", "send", "ELIGIBLE\nNOTCOMMAND touch\nPLACEMENT\nMACHINE *")
        for script in ("LB_ON=n2 touch made", "LB_ON=n2 ./link made", "LB_ON=n2 seq 1 | LB_ON=n2 touch made"):
            self.assert_refused("'touch' may not leave .NOTCOMMAND, .*send:3", script)
        self.assert_stays("touch here", "may not leave")
        self.pool.configure("n1", "send", f"PLACEMENT\nMACHINE *\nNOTUSER {USER}")
        self.assert_refused("may not leave .NOTUSER")
        self.assert_stays("seq 1", "may not leave")

    def test_a_pipe_goes_by_the_origin_if_its_source_may_not_send_to_its_sink(self):
        self.pool.configure("n2", "send", "PLACEMENT\nMACHINE n1")
        self.assertIn("EROR forbidden", self.pool.talk("n2", "lbnet", "FROM LBRM n2\nTOxx LBRM n3\nPIPE x OPEN\nENDx\n"))
        self.check("LB_ON=n2 seq 3 | LB_ON=n3 tac", "3\n2\n1\n")

    def test_a_listed_command_is_not_told_that_it_lives_elsewhere(self):
        self.receive(commands="COMMAND cat")
        (self.work / "cat").symlink_to(shutil.which("cat"))
        self.assertRegex(self.pool.sh("LB_ON=n2 ./cat /proc/self/cmdline").stdout, "^(/usr)?/bin/cat\0")

    def test_unload_and_eligible(self):
        send = "UNLOAD\nTOTALLOAD {}\nELIGIBLE\nCOMMAND seq\nPLACEMENT\nMACHINE *"
        self.pool.configure("n1", "send", send.format("freemem:*-1"))
        self.assertIn("outside UNLOAD freemem:*-1", self.trace("seq 1"))
        self.pool.configure("n1", "send", send.format("freemem:1-*"))
        self.assertRegex(self.trace("seq 1"), "earliest expected finish|too short to gain")
        self.assertEqual(self.trace("sort"), "")

    def test_a_refused_command_is_placed_again(self):
        self.receive("NONE")
        self.check("LB_ON=any printenv LB_MACHINE", "n3\n")
        self.pool.configure("n3", "receive", self.pool.rules("NONE"))
        self.assert_stays("seq 1", "n[23]: .*NONE.*n[23]: .*NONE")

    def test_a_pipeline_starts_whole_or_not_at_all(self):
        self.receive("NOTCOMMAND tac")
        start = "sh -c 'touch made; cat'"
        for pipeline in (f"LB_ON=n3 {start} | LB_ON=n2 tac", f"LB_ON=n2 tac | LB_ON=n3 {start}",
                         f"LB_ON=n2 {start} | LB_ON=n2 tac", f"{start} | {{ {start}; }} | LB_ON=n2 tac | {start}"):
            with self.subTest(pipeline):
                self.assert_refused("NOTCOMMAND", pipeline)

    def test_no_stage_runs_twice_when_another_is_placed_again(self):
        self.receive("NOTCOMMAND tac")
        self.check("LB_ON=n3 sh -c 'echo run >>runs; seq 2' | LB_ON=any tac; cat runs", "2\n1\nrun\n")

    def test_remote_load_counts_running_tasks(self):
        self.receive("REMOTELOAD ntasks:*-0")
        shell = self.pool.spawn("mkfifo go; LB_ON=n2 sh -c 'echo $$ >pid; read x <go'")
        self.pool.read_pid("pid")
        self.assert_refused("REMOTELOAD")
        (self.work / "go").write_text("\n")
        self.assertEqual(finish(shell).returncode, 0)
        self.assert_accepted()
