"""What cmake --install gives an admin."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, DAEMONS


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

    def test_the_man_pages_are_clean_and_their_examples_sound(self):
        pages = sorted(self.prefix.glob("share/man/man[57]/*"))
        self.assertEqual(len(pages), 4)
        for page in pages:
            # A page's date may be ahead of this machine's clock.
            self.assertEqual([line for line in run("mandoc", "-T", "lint", page)[1].splitlines() if "future" not in line], [])
            if example := re.search(r"(?s)\.Sh EXAMPLES.*?\.Bd[^\n]*\n(.*?)\.Ed", page.read_text()):
                (self.prefix / page.stem).write_text(example[1])
                self.assertEqual(run(BIN / "lbc", "check", self.prefix / page.stem)[0], 0, page.name)
