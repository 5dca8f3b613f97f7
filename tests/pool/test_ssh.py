"""lbc up over real OpenSSH."""

import json
import os
import pty
import re
import shutil
import subprocess
import unittest

from harness import BIN, DAEMONS, finish, kill_and_wait, wait_until
from peers import PeerPool


class SshPool(PeerPool):
    """Its ssh reads a config of the test's own, in which no host goes by its own name."""

    def __init__(self):
        super().__init__("ssh", "/usr/sbin/sshd", ("a", "b", "c", "d"))
        self.alias("bee", "b", "RequestTTY force", "RemoteCommand false", "SessionType none", "StdinNull yes")
        self.alias("sea", "10.213.0.3")

    def alias(self, name, host, *lines):
        with self.config.open("a") as config:
            print(f"Host {name}", f"HostName {host}", *lines, sep="\n", file=config)

    def up(self, *hosts):
        return self.run(["lbc", "up", "--rsh", f"ssh -F {self.config}", *hosts])

    def on(self, host, script):
        return self.testbed("run", host, "sh", "-c", script)

    def programs_on(self, host):
        return self.programs(host, but=("sshd", "keeper"))


class Ssh(unittest.TestCase):
    def setUp(self):
        self.pool = SshPool()
        self.addCleanup(self.pool.close)

    def assert_up(self, result, machines):
        self.assertEqual((result.stdout, result.stderr, result.returncode), (f"The pool is up: {machines}\n", "", 0))

    def test_hosts_are_added_repaired_and_removed(self):
        pool = self.pool
        self.assert_up(pool.up("bee", "root@sea"), "a bee sea")
        self.assertEqual(pool.sh("LB_ON=bee hostname | LB_ON=sea sh -c 'cat; hostname'").stdout, "b\nc\n")
        untouched = pool.pid("sea", "lbnet")
        kill_and_wait(pool.pid("bee", "lbnet"))
        self.assert_up(pool.run(["lbc", "up", "d"]), "a bee sea d")
        self.assertEqual((pool.pid("sea", "lbnet"), pool.programs_on("b")), (untouched, sorted(DAEMONS)))

        self.assertEqual(pool.lbc("down", "sea"), "Removed from the pool: sea\n")
        self.assertEqual([machine["name"] for machine in json.loads(pool.lbc("status", "--json"))["machines"]], ["a", "bee", "d"])
        self.assertEqual((pool.programs_on("c"), pool.sh("LB_ON=sea hostname").returncode), ([], 126))
        self.assertIn("is this machine", pool.run(["lbc", "down", "a"]).stderr)

        pool.testbed("crash", "d")
        self.assertRegex(pool.run(["lbc", "down"]).stderr, "(?s)d: unreachable.*forget them")
        self.assertIn("d: unreachable", pool.run(["lbc", "down", "d"]).stderr)
        pool.lbc("down")
        wait_until(lambda: not any(map(pool.programs_on, pool.machines)), "nothing is left on the hosts")

    def test_each_failure_is_named_with_its_cause(self):
        pool = self.pool
        old = pool.root / "old"
        old.write_text("#!/bin/sh\necho lbrm 0.0.1\n")
        old.chmod(0o755)
        pool.on("b", f"mount --bind {old} {BIN}/lbrm")
        pool.testbed("hide", "c", BIN)
        pool.on("c", 'for lbc in /usr/bin/lbc /usr/local/bin/lbc; do ! test -e $lbc || mount --bind /dev/null $lbc; done')
        pool.alias("closed", "d", "Port 23")
        pool.alias("stranger", "d", "User no-such-user")
        result = pool.up("bee", "sea", "closed", "stranger", "d")
        self.assertEqual((result.stdout, result.returncode), ("The pool is up in part: a d\n", 1))
        self.assertRegex(result.stderr, "^lbc: bee: its programs are of another version: lbrm 0.0.1 there, .*\n"
                                        "lbc: sea: the programs are missing there.*\n"
                                        "lbc: closed: unreachable: .*Connection refused\n"
                                        "lbc: stranger: cannot log in: .*Permission denied.*\n$")
        self.assertEqual(pool.programs_on("b"), [])

    @unittest.skipUnless(shutil.which("nft", path="/usr/sbin"), "nftables is not installed")
    def test_a_blocked_port_and_a_home_that_is_not_shared(self):
        pool = self.pool
        pool.env["HOME"] = str(pool.new_folder())
        pool.testbed("hide", "b", pool.env["HOME"])
        pool.run(["sh", "-c", "touch -d yesterday ~/.lbsh-probe-stale"])
        pool.on("c", "nft 'add table inet t; add chain inet t c { type filter hook input priority 0; };"
                     "add rule inet t c tcp dport 7000 reject with tcp reset'")
        result = pool.up("--port", "7000", "bee", "sea")
        self.assertEqual((result.stdout, result.returncode), ("The pool is up in part: a bee\n", 1))
        self.assertRegex(result.stderr, "^lbc: bee: your home directory is not shared.*\n"
                                        "lbc: sea: its port 7000 seems to be blocked for a, bee .*refused.*\n$")
        self.assertEqual(os.listdir(pool.env["HOME"]), [])
        pool.on("c", "nft delete table inet t")
        self.assertEqual(pool.run(["lbc", "up"]).stdout, "The pool is up: a bee sea\n")

    def test_several_interfaces_and_ipv6(self):
        """Each host's first address leads nowhere, all claim one for a bridge, and only IPv6 connects them."""
        pool = self.pool
        try:
            for number, host in enumerate(pool.machines[:3], 1):
                pool.on(host, f"set -e; ip address flush dev eth0; ip address add 10.214.{number}.1/24 dev eth0;"
                              f"ip route add 10.214.0.0/16 via 10.214.{number}.99;"
                              f"ip address add 10.215.0.1/32 dev eth0; ip address add fd00::{number}/64 dev eth0 nodad")
        except subprocess.CalledProcessError as error:
            self.skipTest(f"no IPv6 here: {error.stderr}")
        pool.alias("six", "fd00::2")
        self.assert_up(pool.up("six", "[fd00::3]"), "a six fd00::3")
        self.assertEqual(pool.sh("LB_ON=six hostname | LB_ON=fd00::3 sh -c 'cat; hostname'").stdout, "b\nc\n")
        self.assertNotIn("10.215.0.1", (pool.dir / "lb.pool").read_text())

    def test_no_key_is_on_a_command_line_and_two_pools_share_hosts(self):
        pool = self.pool
        log = pool.root / "command_lines"
        noisy = f'echo "$*" >>{log}; echo Welcome; ssh -F {pool.config}'
        self.assert_up(pool.run(["lbc", "up", "--port", "7000", "--rsh", noisy, "b"]), "a b")
        self.assertNotIn((pool.dir / "b/key.pem").read_text().splitlines()[1][-24:], log.read_text())
        other = {"LB_DIR": str(pool.root / "other")}
        result = pool.run(["lbc", "up", "--port", "7000", "--rsh", noisy, "b"], env=other)
        self.assertEqual((result.stdout, len(re.findall("listens on port", result.stderr))), ("The pool is up: a b\n", 2))
        pool.run(["lbc", "down"], env=other)
        self.assertEqual((pool.programs_on("b"), pool.sh("LB_ON=b hostname").stdout), (sorted(DAEMONS), "b\n"))

    def test_hosts_that_ask_do_so_in_turn(self):
        pool = self.pool
        pool.config.write_text(f"BatchMode no\nUserKnownHostsFile {pool.root}/known\n" + pool.config.read_text())
        ours, theirs = pty.openpty()
        with open(ours, "r+b", buffering=0) as terminal, open(theirs, "rb") as far_end:
            lbc = pool.start(["setsid", "--wait", "--ctty", "lbc", "up", "--rsh", f"ssh -F {pool.config}", "b", "c"], stdin=far_end)
            for host in "bc":
                shown = b""
                while b"(yes/no" not in shown:
                    shown += terminal.read(4096)
                self.assertEqual(re.findall(r"authenticity of host '(\w+)", shown.decode()), [host])
                terminal.write(b"yes\n")
            self.assert_up(finish(lbc), "a b c")

    def test_a_jump_host_is_not_flooded(self):
        pool = self.pool
        gate = pool.work / "gate"
        gate.write_text(f"#!/bin/sh\ncd {pool.work}; touch in.$$; sleep 0.3; ls in.* | wc -l >>counts; rm in.$$\n")
        gate.chmod(0o755)
        pool.alias("far*", "b", f"ProxyCommand {gate}")
        self.assertEqual(pool.up(*(f"far{number}" for number in range(20))).returncode, 1)
        counts = [int(count) for count in (pool.work / "counts").read_text().split()]
        self.assertEqual((len(counts), max(counts) < 10), (20, True))
