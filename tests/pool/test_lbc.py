"""Bringing pools up and down."""

import json
import stat
import unittest

from harness import DAEMONS, TESTS, HostPool, LoopbackPool, kill_and_wait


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
        for text, status, said in (("LBCONFIG SEND\nEND\n", 0, "file: no errors"),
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
        pool.up()
        self.assertEqual(pool.sh("LB_ON=b hostname | LB_ON=c cat").stdout, "b\n")
        self.assertNotIn("lb.ca.key", pool.testbed("run", "b", "ls", pool.dir))
