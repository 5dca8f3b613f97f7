"""Bringing pools up and down."""

import fcntl
import json
import shutil
import stat
import unittest

from harness import DAEMONS, TESTS, HostPool, LoopbackPool, finish, kill_and_wait, wait_until


class LbcTest(unittest.TestCase):
    def use(self, pool):
        self.addCleanup(pool.close)
        return pool

    @staticmethod
    def states(pool):
        machines = json.loads(pool.run(["lbc", "status", "--json"]).stdout)["machines"]
        return {machine["name"]: machine["state"] for machine in machines}


class Loopback(LbcTest):
    def test_up_status_and_down(self):
        pool = self.use(LoopbackPool())
        self.assertEqual(pool.run(["lbc", "status"]).returncode, 1)
        self.assertEqual(pool.lbc("up", "--local", "2"), "The pool is up: n1 n2\n")
        self.assertEqual(sorted(pool.processes().values()), sorted(DAEMONS * 2))
        self.assertEqual(self.states(pool), {"n1": "up", "n2": "up"})
        pool.lbc("down")
        self.assertEqual((pool.processes(), self.states(pool)), ({}, {}))
        self.assertEqual(pool.lbc("down"), "No pool is up.\n")

    def test_up_again_adds_and_repairs(self):
        pool = self.use(LoopbackPool())
        pool.lbc("up", "--local", "2")
        untouched = pool.pid("n1", "lbnet")
        kill_and_wait(pool.pid("n2", "lbrm"))
        self.assertIn("n2: lbrm is not running", pool.run(["lbc", "status"]).stdout)
        pool.lbc("up", "--local", "3")
        self.assertEqual(self.states(pool), {"n1": "up", "n2": "up", "n3": "up"})
        self.assertEqual((pool.pid("n1", "lbnet"), pool.candidates()), (untouched, ["n2", "n3"]))
        self.assertIn("run 'lbc down' first", pool.run(["lbc", "up", "--local", "2"]).stderr)

    def test_several_at_once_take_turns(self):
        pool = self.use(LoopbackPool())
        for process in [pool.start(["lbc", "up", "--local", "3"]) for _ in range(3)]:
            self.assertEqual(finish(process).stdout, "The pool is up: n1 n2 n3\n")
        self.assertEqual(sorted(pool.processes().values()), sorted(DAEMONS * 3))

    def test_a_machine_that_is_still_drained_is_pointed_out(self):
        pool = self.use(LoopbackPool())
        pool.up()
        pool.lbc("drain", "n2")
        pool.lbc("down")
        self.assertRegex(pool.run(["lbc", "up", "--local", "3"]).stderr, "^lbc: n2: it is drained[^\n]*\n$")

    def test_the_number_of_another_hosts_daemon_is_not_killed_here(self):
        pool = self.use(LoopbackPool())
        pool.lbc("up", "--local", "1")
        pool.lbc("stop", "lbtim")
        bystander = pool.start(["sleep", "1000"])
        with (pool.dir / "n1/lbtim.pid").open("w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            print(bystander.pid, file=lock, flush=True)
            self.assertIn("another host that shares", pool.run(["lbc", "down"]).stderr)
        self.assertIsNone(bystander.poll())
        bystander.kill()
        finish(bystander)

    def test_a_dead_pool_is_shown_as_such(self):
        pool = self.use(LoopbackPool())
        pool.up()
        for pid in pool.processes():
            kill_and_wait(pid)
        self.assertRegex(pool.run(["lbc", "status"]).stdout, "down\nn1: no daemon is running.*'lbc up'.*\nn2, n3: .*\n$")
        result = pool.run(["lbc", "reconfig"])
        self.assertEqual((result.stdout, result.stderr), ("", "lbc: n1, n2, n3: the files are sound, but nothing is running that reads them\n"))

    def test_a_fault_in_the_pools_files_is_told_once(self):
        pool = self.use(LoopbackPool())
        pool.up()
        self.assertEqual(pool.lbc("check"), "the files of n1: no errors\n")
        rules = pool.dir / "lb.config.receive"
        rules.write_text("LBCONFIG RECEIVE\nMACHINE nl\nNONE\nEND\n")
        self.assertEqual(pool.run(["lbc", "reconfig"]).stderr, f"lbc: n1, n2, n3: {rules}:2: the pool has no machine 'nl'\n")
        for rule, remark in (("NOTCOMMAND srot", "there is no command 'srot' here"),
                             ("NOTUSER rooot", "there is no user 'rooot' here"),
                             ("REMOTELOAD ntasks:1-4", "'ntasks:1-4' admits no first task"),
                             ("NOTCOMMAND /usr/bin", "'/usr/bin' is a folder")):
            rules.write_text(f"LBCONFIG RECEIVE\nMACHINE *\n{rule}\nALLUSERS\nALLTIMES\nALLCOMMANDS\nEND\n")
            for command in (["reconfig"], ["check"], ["check", rules]):
                result = pool.run(["lbc", *command])
                self.assertIn(f"{rules}:3: {remark}", result.stderr)
                self.assertEqual(result.returncode != 0, "folder" in remark)
        rules.write_text("LBCONFIG RECEIVE\nMACHINE n1\nNOEN\nEND\n")
        fault = f"{rules}:3: 'NOEN' is not a rule; did you mean NONE?\n"
        self.assertEqual(pool.run(["lbc", "reconfig"]).stderr, f"lbc: n1, n2, n3: {fault}lbc: nothing was changed\n")
        self.assertEqual(pool.run(["lbc", "check"]).stderr, fault)

    def test_machines_come_and_go_under_the_old_rules_while_a_file_is_bad(self):
        pool = self.use(LoopbackPool())
        pool.lbc("up", "--local", "2")
        (pool.dir / "n2/lb.config.receive").write_text("junk\n")
        for words in (["up", "--local", "3"], ["down", "n3"]):
            result = pool.run(["lbc", *words])
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertRegex(result.stderr, "^lbc: n2: .*lb.config.receive:1: .*mend it")
            self.assertEqual(pool.sh("LB_ON=n2 printenv LB_MACHINE").stdout, "n2\n")

    def test_and_likewise_while_the_send_file_is(self):
        pool = self.use(LoopbackPool())
        pool.lbc("up", "--local", "2")
        send = pool.dir / "lb.config.send"
        send.write_text(send.read_text().replace("ELIGIBLE\n", "NOTUSER payrol\nELIGIBLE\n"))
        self.assertIn("there is no user 'payrol' here", pool.run(["lbc", "check"]).stderr)
        send.write_text("junk\n")
        self.assertIn("mend it", pool.run(["lbc", "up", "--local", "3"]).stderr)
        self.assertEqual(pool.sh("LB_ON=n3 printenv LB_MACHINE").stdout, "n3\n")

    def test_an_odd_name_never_means_this_machine_or_all(self):
        pool = self.use(LoopbackPool())
        pool.up()
        for words in (["down", "[]"], ["down", "[n2,n3]"], ["drain", ""], ["stop", "--on", ""]):
            self.assertNotEqual(pool.run(["lbc", *words]).returncode, 0, words)
        self.assertEqual(self.states(pool), {"n1": "up", "n2": "up", "n3": "up"})

    def test_slips_of_the_hand(self):
        pool = self.use(LoopbackPool())
        for line, said in (("statsu", "'statsu' is not a command; did you mean status?"), ("site enrl x", "did you mean enrol?"),
                           ("status --jsn", "did you mean --json?\nTry 'lbc status --help'."), ("acct n2", "'n2' is a word too many"),
                           ("stop n2", "a machine is named with --on"), ("up 4", "did you mean --local 4"),
                           ("up b,c", "a word of its own"), ("up b:22", "ssh -p PORT")):
            self.assertIn(said, pool.run(["lbc", *line.split()]).stderr)
        self.assertIn("--slurm", pool.lbc("help", "up"))

    def test_numbers_in_json_are_written_as_people_write_them(self):
        self.assertIn('"cpu":[91,0.5]', self.use(LoopbackPool()).lbc("sim", "choose", "--json", "--cpu", "91,0.5"))

    def test_config_files_are_never_overwritten(self):
        pool = self.use(LoopbackPool())
        pool.dir.mkdir()
        rules = "lbconfig receive\r\nmachine N1\r\n\tnone\r\nend"
        (pool.dir / "lb.config.receive").write_bytes(rules.encode())
        pool.up()
        self.assertEqual((pool.dir / "lb.config.receive").read_bytes().decode(), rules)
        self.assertIn("NONE", pool.sh("LB_ON=n2 /bin/true").stderr)

    def test_keys_and_sockets_are_private(self):
        pool = self.use(LoopbackPool())
        pool.up()
        for name in ("", "lb.ca.key", "n2", "n2/key.pem", "n2/lbrm.sock"):
            self.assertEqual(stat.S_IMODE((pool.dir / name).stat().st_mode) & 0o077, 0, name)

    def test_the_folder_may_be_long_and_odd(self):
        pool = self.use(LoopbackPool("it's a $folder " + "x" * 200))
        pool.up()
        self.assertEqual(pool.sh("LB_ON=any printenv LB_MACHINE").stdout, "n2\n")

    def test_the_default_folder_follows_from_home(self):
        pool = self.use(LoopbackPool(".lbsh"))
        del pool.env["LB_DIR"]
        pool.up()
        self.assertEqual(pool.candidates(), ["n2", "n3"])
        self.assertEqual(pool.sh("LB_ON=n3 printenv LB_MACHINE").stdout, "n3\n")

    def test_check(self):
        pool = self.use(LoopbackPool())
        (pool.work / "Render").touch()
        for text, status, said in (("LBCONFIG SEND\nEND\n", 0, "file: no errors"), ("RUN receive\n", 0, "file: no errors"),
                                   ("LBCONFIG SEND\nELIGIBLE\nCOMMAND SORT\nEND\n", 2, "file:3: there is no command 'SORT'"),
                                   ("LBCONFIG RECEIVE\nMACHINE a\nALLUSERS\nNOTUSER Root\nALLTIMES\nALLCOMMANDS\nEND\n",
                                    2, "file:4: there is no user 'Root', but there is 'root'"),
                                   (f"LBCONFIG SEND\nNOTCOMMAND {pool.work}/render\nEND\n", 2, "/Render'; these names")):
            (pool.work / "file").write_text(text)
            result = pool.run(["lbc", "check", "file"])
            self.assertEqual(result.returncode, status)
            self.assertIn(said, result.stdout + result.stderr)

    def test_mistakes_start_nothing(self):
        pool = self.use(LoopbackPool())
        for words in (["up"], ["up", "--local", "0"], ["up", "--local", "2", "host"], ["up", "../x"], ["up", "any"], ["what"]):
            result = pool.run(["lbc", *words])
            self.assertTrue(result.returncode and result.stderr, words)
        self.assertFalse(pool.dir.exists())


class Hosts(LbcTest):
    def test_a_host_that_fails_is_named_and_the_rest_carry_on(self):
        pool = self.use(HostPool())
        result = pool.run(["lbc", "up", "--rsh", f"'{TESTS}/testbed' rsh", "a", "b", "nowhere"])
        self.assertEqual((result.stdout, result.returncode), ("The pool is up in part: a b\n", 1))
        self.assertIn("lbc: nowhere: testbed: no host", result.stderr)
        self.assertEqual(self.states(pool), {"a": "up", "b": "up"})
        pool.testbed("crash", "b")
        self.assertEqual(self.states(pool), {"a": "up", "b": "down"})

    def test_the_pools_folder_need_not_be_shared(self):
        pool = self.use(HostPool())
        pool.dir.mkdir()
        pool.testbed("hide", "b", pool.dir)
        (pool.dir / "b").mkdir()
        unsafe = pool.dir / "b/lb.config.receive"
        unsafe.write_text("LBCONFIG RECEIVE\nMACHINE *\nNONE\nEND\n")
        unsafe.chmod(0o666)
        result = pool.run(["lbc", "up", "--rsh", f"'{TESTS}/testbed' rsh", "b", "c"])
        self.assertRegex(result.stderr, "b: .*b/lb.config.receive")
        self.assertNotEqual(pool.sh("LB_ON=b hostname").returncode, 0)
        unsafe.unlink()
        pool.up()
        self.assertEqual(pool.sh("LB_ON=b hostname | LB_ON=c cat").stdout, "b\n")
        self.assertNotIn("lb.ca.key", pool.testbed("run", "b", "ls", pool.dir))

    def test_new_rules_reach_a_host_without_the_folder_even_while_another_is_down(self):
        pool = self.use(HostPool())
        pool.dir.mkdir()
        pool.testbed("hide", "b", pool.dir)
        lost = pool.root / "lost"
        pool.lbc("up", "--rsh", f"f() {{ ! test -e {lost}-$1 && '{TESTS}/testbed' rsh \"$@\"; }}; f", "b", "c")
        closed = "LBCONFIG RECEIVE\nMACHINE *\nNONE\nEND\n"
        (pool.dir / "b").mkdir()
        (pool.dir / "b/lb.config.receive").write_text(closed)
        (pool.root / "lost-c").touch()
        result = pool.run(["lbc", "reconfig"])
        self.assertEqual((result.stdout, result.returncode), ("Reconfigured only: a b\n", 1))
        self.assertIn("NONE", pool.sh("LB_ON=b hostname").stderr)
        (pool.root / "lost-c").unlink()
        (pool.dir / "b/lb.config.receive").unlink()
        pool.lbc("reconfig")
        self.assertEqual(pool.sh("LB_ON=b hostname").stdout, "b\n")

        pool.testbed("run", "b", "sh", "-c", 'printf %s "$1" >"$0"', pool.dir / "lb.config.receive", closed)
        (pool.dir / "b/lb.config.receive").write_text((pool.dir / "lb.config.receive").read_text())
        self.assertIn("b: it goes by its own", pool.run(["lbc", "reconfig"]).stderr)
        (pool.dir / "b/lb.config.receive").chmod(0o666)
        self.assertRegex(pool.run(["lbc", "reconfig"]).stderr, "b/lb.config.receive.*\n.*nothing was changed")
        (pool.dir / "b/lb.config.receive").unlink()
        self.assertIn("NONE", pool.sh("LB_ON=b hostname").stderr)

    def test_accounts_of_other_machines_and_a_folder_that_is_deleted(self):
        pool = self.use(HostPool())
        pool.up()
        pool.sh("LB_ON=b /bin/true; LB_ON=c /bin/true")
        self.assertRegex(pool.lbc("acct"), "total of 0 .*\n.*'--on any'")
        self.assertEqual([record["receiver"] for record in json.loads(pool.lbc("acct", "--on", "any", "--json"))["records"]], ["b", "c"])
        pool.dir.rename(pool.root / "gone")
        shutil.rmtree(pool.root / "gone")
        wait_until(lambda: not pool.processes(), "the daemons have ended")
