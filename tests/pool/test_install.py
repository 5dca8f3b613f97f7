"""What cmake --install gives an admin."""

import gzip
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, DAEMONS, LoopbackPool, wait_until


def run(*argv):
    result = subprocess.run(argv, capture_output=True, text=True, check=False)
    return result.returncode, result.stdout + result.stderr


class Install(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.prefix = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="lbsh-test-")))
        subprocess.run(["cmake", "--install", BIN.parent, "--prefix", cls.prefix], check=True, stdout=subprocess.DEVNULL)
        cls.units = cls.prefix / "lib/systemd/system"

    def test_each_unit_starts_its_installed_daemon(self):
        for daemon in DAEMONS:
            program, options = re.search(r'ExecStart="(.*)" (.*)', (self.units / f"{daemon}.service").read_text()).groups()
            self.assertEqual(program, str(self.prefix / "bin" / daemon))
            for option in options.split():
                self.assertIn(option, run(program, "--help")[1])

    @unittest.skipUnless(shutil.which("systemd-analyze"), "systemd is not installed")
    def test_systemd_accepts_the_units(self):
        self.assertEqual(run("systemd-analyze", "verify", "--man=no", *self.units.iterdir()), (0, ""))

    def test_every_program_has_help_a_version_and_a_man_page(self):
        for program in (self.prefix / "bin").iterdir():
            self.assertRegex(run(program, "--version")[1], rf"^{program.name} \d+\.\d+\.\d+\n$")
            status, text = run(program, "--help")
            page = next(self.prefix.glob(f"share/man/man[18]/{program.name}.?")).read_text()
            self.assertEqual((status, [word for word in re.findall(r"(?<![\w-])-(-[a-z-]+)", text) if word not in page]), (0, []))

    def test_lbcs_man_page_has_every_command(self):
        page = (self.prefix / "share/man/man1/lbc.1").read_text()
        commands = run(BIN / "lbc", "complete", "lbc", "")[1].split()
        self.assertEqual([word for word in commands if not re.search(rf"\.It Cm .*\b{word}\b", page)], ["help"])

    def test_the_man_pages_are_clean_and_the_sample_files_sound(self):
        for page in self.prefix.glob("share/man/*/*"):
            # A page's date may be ahead of this machine's clock.
            self.assertEqual([line for line in run("mandoc", "-T", "lint", page)[1].splitlines() if "future" not in line], [])
        for name in ("lb.config.send", "lb.config.receive", "lbrc"):
            self.assertEqual(run(BIN / "lbc", "check", self.prefix / "share/doc/lbsh/examples" / name)[0], 0, name)

    @unittest.skipUnless(shutil.which("logrotate", path="/usr/sbin"), "logrotate is not installed")
    def test_logrotate_keeps_the_open_log_and_every_record(self):
        pool = LoopbackPool()
        self.addCleanup(pool.close)
        pool.up()
        logs = pool.dir / "n2"
        rules = pool.root / "logrotate.conf"
        rules.write_text((self.prefix / "share/lbsh/logrotate.conf").read_text().replace("/var/log/lbsh", str(logs)))
        pool.sh("LB_ON=n2 /bin/echo before")
        wait_until((logs / "lb.acct").exists, "the record is in the file")
        log = (logs / "lbrm.log").stat()
        self.assertEqual(run("/usr/sbin/logrotate", "--force", "--state", pool.root / "state", rules), (0, ""))
        self.assertEqual((logs / "lbrm.log").stat().st_ino, log.st_ino)
        self.assertIn(b"starting on n2", gzip.decompress((logs / "lbrm.log.1.gz").read_bytes()))
        pool.sh("LB_ON=n2 /bin/echo after")
        self.assertRegex(pool.lbc("acct", "-f", str(next(logs.glob("lb.acct-*")))), "echo before\ntotal of 1 ")
        self.assertRegex(pool.lbc("acct"), "echo before\n.*echo after\ntotal of 2 ")
