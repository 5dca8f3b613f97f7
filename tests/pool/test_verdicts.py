"""Every rule, through lbc test on the file, lbc test on the live lbrm, and a real task."""

import grp
import json
import os
import re
import shlex
import shutil
import time

from harness import USER, PoolTest

GROUP = grp.getgrgid(os.getegid()).gr_name
ME = f"USER {USER}"


def hours_from_now(start, end):
    return "-".join(time.strftime("%H%M", time.localtime(time.time() + 3600 * hours)) for hours in (start, end))


def group(*lines, machine="n1", user=ME, times="ALLTIMES", commands="ALLCOMMANDS"):
    """After LBCONFIG, MACHINE is line 2, the three choices are lines 3 to 5, and the rest follow."""
    return "\n".join((f"MACHINE {machine}", user, times, commands, *lines))


# The rules, the command, and how the answer begins: verdict, rule and line.
AS_THINGS_ARE = (
    (group(), "sort", "ACPT MACHINE 2"),
    (group(machine="N1"), "sort", "ACPT MACHINE 2"),
    (group(machine="n3"), "sort", "RFUS hard MACHINE 6"),
    (group("MACHINE *", "NONE"), "sort", "ACPT MACHINE 2"),
    (group("MACHINE n1", "NONE", machine="*"), "sort", "RFUS hard NONE 7"),
    (group("NONE"), "sort", "RFUS hard NONE 6"),
    (group(user="USER somebody-else"), "sort", "RFUS hard USER 3"),
    (group(user="ALLUSERS"), "sort", "RFUS hard ALLUSERS 3" if USER == "root" else "ACPT MACHINE 2"),
    (group("NOTUSER somebody-else"), "sort", "ACPT MACHINE 2"),
    (group("NOTUSER somebody-else", f"notuser {USER}"), "sort", "RFUS hard NOTUSER 7"),
    (group(times=f"TIME {hours_from_now(-2, 2)}"), "sort", "ACPT MACHINE 2"),
    (group(times=f"TIME {hours_from_now(2, -2)}"), "sort", "RFUS hard TIME 4"),
    (group("LOCALACCT", f"LOCALGROUP other {GROUP}"), "sort", "ACPT MACHINE 2"),
    (group("LOCALGROUP no-such-group"), "sort", "RFUS hard LOCALGROUP 6"),
    (group("TOTALLOAD la1:0-* FREEMEM:1-*"), "sort", "ACPT MACHINE 2"),
    (group("TOTALLOAD LA1:0-*", "TOTALLOAD freemem:*-1"), "sort", "RFUS soft TOTALLOAD 7"),
    (group("REMOTELOAD ntasks:*-0"), "sort", "ACPT MACHINE 2"),
    (group("REMOTELOAD ntasks:1-*"), "sort", "RFUS soft REMOTELOAD 6"),
    (group(commands="COMMAND sort"), "sort", "ACPT MACHINE 2"),
    (group(commands="COMMAND sort"), "/bin/sort", "ACPT MACHINE 2"),
    (group(commands="COMMAND /usr/bin/sort"), "sort -r", "ACPT MACHINE 2"),
    (group(commands="COMMAND sort"), "tac", "RFUS hard COMMAND 5"),
    (group(commands="COMMAND sort"), "./sort", "RFUS hard COMMAND 5"),
    (group(commands="COMMAND sort"), "sort --compress-prog=sh", "RFUS hard COMMAND 5"),
    (group(commands="COMMAND cc"), "cc -wrapper sh a.c", "RFUS hard COMMAND 5"),
    (group("NOTCOMMAND tac"), "sort", "ACPT MACHINE 2"),
    (group("NOTCOMMAND sort"), "/bin/sort", "RFUS hard NOTCOMMAND 6"),
    (group("REMOTELOAD ntasks:1-*", "NOTCOMMAND sort"), "sort", "RFUS hard NOTCOMMAND 7"),
)

# The rules, options of lbc test, and the answer.
SUPPOSED = (
    (group(times="TIME 1800-0800"), "--time 1800", "ACPT MACHINE 2"),
    (group(times="TIME 1800-0800"), "--time 0000", "ACPT MACHINE 2"),
    (group(times="TIME 1800-0800"), "--time 0800", "ACPT MACHINE 2"),
    (group(times="TIME 1800-0800"), "--time 0801", "RFUS hard TIME 4"),
    (group(machine="ernie"), "--from Ernie", "ACPT MACHINE 2"),
    (group(user="ALLUSERS"), "--user no-such-user", "ACPT MACHINE 2"),
    (group(user="ALLUSERS"), "--user root", "RFUS hard ALLUSERS 3"),
    (group("USER root", user="ALLUSERS"), "--user root", "ACPT MACHINE 2"),
    (group(user="USER joe"), "--user Joe", "RFUS hard USER 3"),
    (group("LOCALACCT", user="ALLUSERS"), "--user no-such-user", "RFUS hard LOCALACCT 6"),
    (group("TOTALLOAD LA1:*-4 nusers:*-20"), "--load la1=4 --load NUSERS=20", "ACPT MACHINE 2"),
    (group("TOTALLOAD LA1:*-4 nusers:*-20"), "--load LA1=4.01 --load nusers=0", "RFUS soft TOTALLOAD 6"),
    (group("REMOTELOAD ntasks:*-7"), "--load ntasks=7", "ACPT MACHINE 2"),
    (group("REMOTELOAD ntasks:*-7"), "--load ntasks=8", "RFUS soft REMOTELOAD 6"),
)


class Verdicts(PoolTest):
    def setUp(self):
        super().setUp()
        self.file = self.pool.dir / "n2" / "lb.config.receive"

    def assert_answers(self, words, expected):
        verdict, line = expected.rsplit(" ", 1)
        for source in (["-f", self.file], ["--on", "n2"]):
            result = self.pool.run(["lbc", "test", *source, *words])
            self.assertRegex(result.stdout, f"^{verdict} {re.escape(str(self.file))}:{line}: ", result.stderr)
            self.assertEqual(result.returncode, int(verdict.startswith("RFUS")))

    def test_a_real_task_meets_what_lbc_test_foretells(self):
        shutil.copy(shutil.which("sort"), self.work)
        for rules, command, expected in AS_THINGS_ARE:
            with self.subTest(rules=rules, command=command):
                self.pool.configure("n2", "receive", rules)
                self.assert_answers(["--", *shlex.split(command)], expected)
                result = self.pool.sh(f"LB_ON=n2 {command}")
                if expected.startswith("ACPT"):
                    self.assertEqual((result.returncode, result.stderr), (0, ""))
                else:
                    rule, line = expected.split()[2:]
                    self.assert_fails(result, 126, rf"cannot run on n2: .*\({rule}, .*:{line}\)")

    def test_other_times_loads_and_senders(self):
        for rules, options, expected in SUPPOSED:
            with self.subTest(rules=rules, options=options):
                self.pool.configure("n2", "receive", rules)
                self.assert_answers([*options.split(), "--", "sort", "-r"], expected)

    def test_asking_runs_nothing(self):
        self.pool.configure("n2", "receive", group())
        answer = json.loads(self.pool.lbc("test", "--json", "--on", "n2", "--", "touch", "made"))
        self.assertEqual((answer["answer"], answer["rule"], answer["line"]), ("ACPT", "MACHINE", 2))
        self.assertEqual(self.pool.lbc("acct", "--command", "touch").count("made"), 0)
        self.assertEqual(list(self.work.iterdir()), [])

    def test_a_bad_file_or_option_gives_2(self):
        good = f"LBCONFIG RECEIVE\n{group()}\nEND\n"
        for text, mode, options, said in (
                (good[:-4], 0o600, [], "file:5: END is missing"),
                ("LBCONFIG SEND\nEND\n", 0o600, [], "file:1: expected LBCONFIG RECEIVE"),
                (good, 0o666, [], "file: it is writable by other users"),
                (good, 0o600, ["--time", "2400"], "'2400' is not a time"),
                (good, 0o600, ["--load", "heat=3"], "the indices are LA1 "),
                (good, 0o600, ["--load", "LA1=high"], "is not INDEX=NUMBER")):
            with self.subTest(said):
                (self.work / "file").write_text(text)
                (self.work / "file").chmod(mode)
                self.assert_fails(self.pool.run(["lbc", "test", "-f", "file", *options, "--", "sort"]), 2, said)
        self.assert_fails(self.pool.run(["lbc", "test", "-f", "absent", "--", "sort"]), 2, "absent: No such file")
