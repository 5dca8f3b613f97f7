"""A site's pool, with a root lbrm and two ordinary accounts."""

import os
import re
import signal
from pathlib import Path

from harness import DAEMONS, PoolTest, finish, wait_until
from site_pool import ACCOUNTS, OPEN_RULES, SitePool


def to(component, machine, body, claim="a"):
    return f"FROM USER {claim}\nTOxx {component} {machine}\n{body}\nENDx\n"


class Site(PoolTest):
    make_pool = SitePool

    def receive(self, rules, host="b"):
        self.addCleanup(self.pool.set_rules, host, "receive", OPEN_RULES)
        self.pool.set_rules(host, "receive", rules)

    def send(self, rules, host="a"):
        self.addCleanup(self.pool.set_rules, host, "send", "PLACEMENT\nMACHINE *")
        self.pool.set_rules(host, "send", rules)

    def assert_prints(self, user, script, stdout, host="a"):
        result = self.pool.script(user, script, host)
        self.assertEqual((result.stdout, result.stderr, result.returncode), (stdout, "", 0))

    def assert_refused(self, user, reason, script="LB_ON=b /bin/true"):
        self.assert_fails(self.pool.script(user, script), 126, reason)

    def hold_a_task(self, user="ann", host="a"):
        script = "mkfifo -m 666 go; LB_ON=b sh -c 'echo $PPID >keeper; echo $$ >pid; read x <go' top-secret"
        shell = self.pool.begin(host, user, "lbsh", "-c", script)
        self.pool.read_pid("pid")
        return shell

    def release(self, shell):
        # Without O_CREAT, which root may not use on another's FIFO in a sticky folder.
        fifo = os.open(self.work / "go", os.O_WRONLY)
        os.write(fifo, b"\n")
        os.close(fifo)
        self.assertEqual(finish(shell).returncode, 0)

    def test_a_new_machine_accepts_nothing(self):
        self.assert_fails(self.pool.first_answer, 126, "NONE, /etc/lb.config.receive")

    def test_only_lbrm_is_root(self):
        for daemon, account in zip(DAEMONS, ("lbnet", "lbsh", "lbsh", "root", "lbsh")):
            pid = self.pool.admin("b", f"cat /run/lbsh/b/{daemon}.pid").strip()
            number = self.pool.admin("b", f"id -u {account}").strip()
            status = Path(f"/proc/{pid}/status").read_text()
            self.assertIn("Uid:" + f"\t{number}" * 4, status, daemon)
            self.assertEqual(bool(re.search("CapPrm:\t0+\n", status)), daemon != "lbrm", daemon)
            self.assertIn("starting on b", self.pool.admin("b", f"cat /var/log/lbsh/{daemon}.log"))

    def test_a_task_runs_as_its_user_with_that_users_groups(self):
        self.assert_prints("ann", "LB_ON=b sh -c 'hostname; id -un; id -Gn; : >made'", "b\nann\nann crew\n")
        self.assert_prints("bob", "LB_ON=b id -Gn", "bob\n")
        self.assertEqual((self.work / "made").stat().st_uid, ACCOUNTS["ann"])
        self.assertRegex(self.pool.script("bob", "LB_ON=any printenv LB_MACHINE").stdout, "^[bc]\n$")
        self.assert_prints("ann", "LB_ON=b seq 3 | LB_ON=c tac | LB_ON=c head -n 1", "3\n")
        self.assert_prints("ann", "LB_ON=b sh -c 'ls /proc/$$/fd'", "0\n1\n2\n")

    def test_who_has_no_account_and_who_is_root(self):
        self.assert_refused("guest", "'guest' has no account there")
        self.assert_refused("lbnet", "the daemons' account")
        self.assert_refused("root", "only USER root admits root")
        self.receive(f"{OPEN_RULES}\nUSER root\nLOCALGROUP crew root")
        self.assert_prints("root", "LB_ON=b id -un", "root\n")
        self.assert_prints("ann", "LB_ON=b id -un", "ann\n")
        self.assert_refused("bob", "LOCALGROUP")

    def test_loadbal_serves_only_commands_that_are_pinned_by_name(self):
        self.send("PLACEMENT\nMACHINE b")
        for rule, anns in (("GUESTACCOUNT", "ann"), ("ACCOUNT", "loadbal")):
            self.receive(f"{OPEN_RULES}\n{rule} loadbal")
            self.assert_prints("guest", "LB_ON=b id -Gn; LB_ON=any hostname; LB_ON=any id -un", "loadbal\na\nguest\n")
            self.assert_prints("ann", "LB_ON=b id -un", f"{anns}\n")
            self.assert_refused("root", "only USER root")
        records = self.pool.report("b", "root", "acct", "--user", "guest")["records"]
        self.assertEqual([record["account"] for record in records], ["loadbal"] * 2)
        result = self.pool.do("b", "root", "sh", "-c", "sed -i s/loadbal/root/ /etc/lb.config.receive; lbc reconfig")
        self.assert_fails(result, 1, "cannot run as root")

    def test_nobody_can_pose_as_another_user_or_machine(self):
        self.receive("MACHINE a\nUSER ann\nALLTIMES\nALLCOMMANDS")
        request = to("LBRM", "b", "EXEC\n0 /bin/true")
        self.assertIn("0 ACPT", self.pool.say("a", "ann", "lbnet", request))
        self.assert_refused("bob", "'bob' is not allowed", "USER=ann LOGNAME=ann LB_ON=b /bin/true")
        self.assertIn("names c", self.pool.say("c", "ann", "lbnet", request))
        introduced = to("LBRM", "b", "PEER a ann") + request
        for host, daemon in (("a", "lbnet"), ("b", "lbrm")):
            self.assertIn("PEER is for lbnet", self.pool.say(host, "bob", daemon, introduced))
        self.assertIn("FORx is for lbrm", self.pool.say("a", "bob", "lbnet", to("LBRM", "b", "PIPE x OPEN\nFORx ann")))
        self.assert_fails(self.pool.do("a", "bob", "lbc", "test", "--on", "b", "--user", "ann", "--", "id"), 2, "only that")
        for secret in ("a/key.pem", "lb.ca.key"):
            self.assertIn("Permission denied", self.pool.do("a", "bob", "cat", f"/etc/lbsh/{secret}").stderr)

    def test_nobody_can_take_over_a_rendezvous(self):
        def meet(source_user, name, wait):
            ends = [self.pool.begin_talk("a", user, "lbnet", to(
                "LBRM", host, f"EXEC\n0 /bin/true\nUPIP\nNLCL {end} 0 {other} {name}\nHOLD\nWAIT {wait}"))
                for user, host, end, other in ((source_user, "c", "SORC", "b"), ("ann", "b", "SINK", "c"))]
            reply = finish(ends[1]).stdout
            ends[0].terminate()
            finish(ends[0])
            return reply

        self.assertIn("0 ACPT", meet("ann", "own", 30))
        self.assertIn("0 RFUS companion the pipe from c", meet("bob", "stolen", 2))

    def test_nobody_can_signal_anothers_task_or_see_its_arguments(self):
        shell = self.hold_a_task()
        for name in ("pid", "keeper"):
            self.assertIn("not permitted", self.pool.script("bob", f"LB_ON=b /bin/kill $(cat {name})").stderr)
        self.assertIn("Permission denied", self.pool.script("ann", "LB_ON=b ls /proc/$(cat keeper)/fd").stderr)
        for host, user, sees in (("a", "ann", True), ("b", "root", True), ("a", "bob", False), ("b", "bob", False),
                                 ("a", "root", False)):
            picture = self.pool.do(host, user, "lbc", "top").stdout
            self.assertRegex(picture, r"\nb +ann +a +\S+ +\S*sh")
            self.assertEqual("top-secret" in picture, sees, (host, user))
        self.release(shell)
        self.assertIn("top-secret", self.pool.admin("b", "lbc acct"))
        self.assert_fails(self.pool.do("b", "bob", "lbc", "acct"), 1, "only root")
        self.assertEqual(self.pool.do("b", "bob", "grep", "-rsl", "top-secret", "/var/lib", "/var/log", "/run/lbsh").stdout, "")
        self.assertIn("EROR forbidden", self.pool.say("a", "bob", "lbtim", to("TIMx", "a", "TASK\n0 /bin/sh -c")))

    def test_only_root_controls_it(self):
        for words in (["stop"], ["drain"], ["reconfig"], ["site", "revoke", "b"]):
            self.assert_fails(self.pool.do("a", "ann", "lbc", *words), 1, "only root")
        self.assertEqual(self.pool.do("a", "ann", "lbc", "status").returncode, 0)

    def test_hours_are_the_machines_whoever_starts_it(self):
        file, hour = "/etc/lb.config.receive", int(self.pool.admin("b", "unset TZ; date +%H"))
        self.addCleanup(self.pool.admin, "b", f"mv {file}.kept {file}; lbc restart lbrm")
        elsewhere = f"TIME {(hour + 11) % 24:02}00-{(hour + 14) % 24:02}00"
        self.pool.admin("b", f"cp -p {file} {file}.kept; sed -i 's/ALLTIMES/{elsewhere}/' {file}; TZ=X-12 lbc restart lbrm")
        self.assert_refused("ann", "TIME")

    def test_files_that_others_could_change_or_read_are_refused(self):
        file = "/etc/lb.config.receive"
        for change, said in ((f"chmod 666 {file}", "writable by other users"), (f"chown bob {file}", "belongs to another user"),
                             (f"chgrp crew {file}; chmod 664 {file}", "writable by other users")):
            self.assert_fails(self.pool.do("b", "root", "sh", "-c", f"{change}; lbc reconfig"), 1, said)
            self.pool.admin("b", "lbc restart lbrm")
            self.assert_refused("ann", said)
            self.pool.admin("b", f"chown root:root {file}; chmod 644 {file}; lbc reconfig")
        self.addCleanup(self.pool.await_sound)
        self.addCleanup(self.pool.admin, "c", "chmod 600 /etc/lbsh/c/key.pem; lbc start")
        result = self.pool.do("c", "root", "sh", "-c", "chmod 640 /etc/lbsh/c/key.pem; lbc restart lbnet")
        self.assert_fails(result, 1, "key.pem: it is open to other users")

    def test_a_personal_pool_comes_first_and_admits_only_its_owner(self):
        own = f"LB_DIR={self.work}/own"
        self.assertEqual(self.pool.do("a", "ann", "env", own, "lbc", "up", "--local", "2").returncode, 0)
        self.addCleanup(self.pool.do, "a", "ann", "env", own, "lbc", "down")
        self.assert_prints("ann", f"{own}; LB_ON=n2 printenv LB_MACHINE", "n2\n")
        self.pool.admin("a", "chmod -R a+rwX own/n1; chmod a+rx own")
        self.addCleanup(self.pool.admin, "a", "chmod -R go= own")
        talk = self.pool.begin_talk("a", "bob", "lbnet", to("LBRM", "n2", "EXEC\n0 /bin/true"), f"{self.work}/own/n1")
        self.assertIn("serves only its owner, ann", finish(talk).stdout)

    def test_lbnet_enforces_the_send_file(self):
        self.send("PLACEMENT\nMACHINE b\nNOTUSER bob\nNOTCOMMAND tac")
        self.assert_prints("ann", "LB_ON=b hostname", "b\n")
        self.assert_refused("ann", "c is not in PLACEMENT", "LB_ON=c hostname")
        self.assert_refused("ann", "'tac' may not leave", "LB_ON=b tac")
        self.assert_refused("bob", "the tasks of 'bob' may not leave")
        self.assert_prints("bob", "LB_ON=any hostname", "a\n")

    def test_a_ban_is_one_users_alone_and_costs_one_refusal_at_most(self):
        self.send("PLACEMENT\nMACHINE b")
        before = self.pool.report("b", "root", "status", "--on", "b")["machines"][0]["refusals"]
        self.receive(f"{OPEN_RULES}\nNOTUSER bob")
        self.assert_prints("bob", "LB_ON=any; hostname; uname -n; id -un; hostname", "a\na\nbob\na\n")
        self.assert_prints("ann", "LB_ON=any hostname", "b\n")
        self.assertLessEqual(self.pool.report("b", "root", "status", "--on", "b")["machines"][0]["refusals"] - before, 1)
        self.pool.set_rules("b", "receive", OPEN_RULES)
        wait_until(lambda: self.pool.script("bob", "LB_ON=any hostname").stdout == "b\n", "bob's tasks return")

    def test_one_user_cannot_use_up_the_tasks_or_connections(self):
        self.addCleanup(self.pool.admin, "b", "rm /etc/lbrc; lbc reconfig")
        self.pool.admin("b", "echo MAXTASKS 1 >/etc/lbrc; lbc reconfig")
        shell = self.hold_a_task()
        self.assert_refused("ann", "limit of 1 tasks")
        hoard = ("import resource, signal, socket\n"
                 "resource.setrlimit(resource.RLIMIT_NOFILE, (1100, 1100))\n"
                 "held = [socket.socket(socket.AF_UNIX) for _ in range(1025)]\n"
                 "for each in held: each.connect('/run/lbsh/a/lbnet/lbnet.sock')\n"
                 "print(held[-1].recv(999), flush=True)\n"
                 "signal.pause()")
        hoarder = self.pool.begin("a", "ann", "python3", "-c", hoard)
        self.assertIn("has 1024 connections open already", hoarder.stdout.readline())
        self.assert_prints("bob", "LB_ON=b hostname", "b\n")
        hoarder.send_signal(signal.SIGTERM)
        finish(hoarder)
        self.release(shell)

    def test_nor_a_daemons_memory(self):
        hoard = ("import select, socket\n"
                 "held = [socket.socket(socket.AF_UNIX) for _ in range(5)]\n"
                 "for each in held:\n"
                 "    each.connect('/run/lbsh/b/lbrm/lbrm.sock')\n"
                 "    try: each.sendall(b'FROM USER b\\nTOxx LBRM b\\nEXEC\\n0 ' + b'x' * (30 << 20))\n"
                 "    except ConnectionError: pass\n"
                 "print(len(select.select(held, [], [], 50)[0]))")
        self.assertEqual(self.pool.do("b", "ann", "python3", "-c", hoard).stdout, "1\n")
        self.assert_prints("ann", "LB_ON=b hostname", "b\n")

    def test_what_users_can_read_and_write_of_the_daemons_files(self):
        self.assert_prints("ann", "LB_ON=any seq 1", "1\n")
        for host in "ab":
            find = "find /etc/lbsh /run/lbsh /var/lib/lbsh /var/log/lbsh /dev/shm/* ! -type l ! -type s"
            self.assertEqual(self.pool.do(host, "bob", "sh", "-c", f"{find} ! -user bob -writable").stdout, "")
            shown = self.pool.do(host, "bob", "sh", "-c", f"{find} ! -user bob -type f -readable -printf '%f '").stdout
            self.assertIn("lb.pool", shown)
            self.assertLessEqual(set(shown.split()), {"lb.pool", "lb.ca.pem", "certificate.pem", "eligible"})

    def test_renew_revoke_and_enrol_again(self):
        certificate = "cat /etc/lbsh/c/certificate.pem"
        first = self.pool.admin("c", certificate)
        self.pool.admin("a", "lbc site renew --days 7")
        self.assertIn("a: its certificate expires on", self.pool.do("a", "root", "lbc", "status").stdout)
        self.pool.admin("a", "lbc site renew")
        self.pool.join("c", "renew")
        self.assertNotEqual(self.pool.admin("c", certificate), first)

        shell = self.hold_a_task(host="c")
        self.assert_prints("ann", "LB_ON=a hostname", "a\n", "c")
        self.pool.admin("a", "lbc site revoke c")
        self.assertNotEqual(self.pool.script("ann", "LB_ON=a touch made", "c").returncode, 0)
        self.assertEqual(finish(shell).returncode, 125)
        self.assertEqual([machine["name"] for machine in self.pool.report("b", "ann", "site", "list")["machines"]], ["a", "b"])
        self.assertNotEqual(self.pool.script("ann", "LB_ON=b touch made", "c").returncode, 0)
        self.assert_refused("ann", "no such machine|revoked", "LB_ON=c touch made")

        self.pool.admin("a", "lbc site enrol c >unused")
        self.assertNotEqual(self.pool.script("ann", "LB_ON=a touch made", "c").returncode, 0)
        self.assert_refused("ann", "revoked", "LB_ON=c touch made")
        self.assertFalse((self.work / "made").exists())
        self.pool.admin("c", "lbc site join <unused")
        self.pool.await_sound()
        self.assert_prints("ann", "LB_ON=b hostname", "b\n", "c")
        wait_until(lambda: self.pool.do("b", "ann", "lbc", "status").returncode == 0, "b has the newest roster")
