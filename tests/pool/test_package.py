"""The Debian package, installed on a test host whose changes to the system folders are thrown away."""

import lzma
import shutil
import subprocess
import unittest

from harness import BIN, SANITIZED, HostPool, wait_until

THROW_AWAY = """set -e; mount -t tmpfs tmpfs scratch
for folder in /usr /etc /var/lib /var/log /var/cache /var/spool; do
  mkdir -p scratch/upper$folder scratch/work$folder
  mount -t overlay -o lowerdir=$folder,upperdir=scratch/upper$folder,workdir=scratch/work$folder overlay $folder
done
mount -t tmpfs -o mode=755 tmpfs /run
rm -rf /etc/crontab /etc/cron.d/* /var/spool/cron/crontabs/* /var/lib/man-db/auto-update"""
JOB = """for f in in/*; do xz -c "$f" >"out/${f#in/}.xz" & done; wait"""


@unittest.skipIf(SANITIZED, "a sanitized build is not packaged")
class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.pool = pool = HostPool(("a",))
        cls.addClassCleanup(pool.remove)
        pool.root.chmod(0o755)
        pool.env = {"PATH": "/usr/bin:/usr/sbin", "TESTBED": pool.env["TESTBED"]}
        (pool.work / "scratch").mkdir()
        if (result := pool.run(["sh", "-c", THROW_AWAY])).returncode:
            raise unittest.SkipTest(f"no overlay file system here: {result.stderr}")
        subprocess.run(["cpack", "-B", pool.work], cwd=BIN.parent, check=True, stdout=subprocess.DEVNULL)
        cls.home = pool.root / "ann"
        cls.as_root(f"dpkg -i lbsh_*.deb && useradd -m -d {cls.home} -s /usr/bin/lbsh lbsh-ann")

    @classmethod
    def as_root(cls, script):
        result = cls.pool.run(["sh", "-c", script])
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def as_user(self, script):
        result = self.pool.run(["su", "-", "lbsh-ann", "-c", script])
        self.assertEqual((result.stderr, result.returncode), ("", 0))
        return result.stdout

    def test_what_it_carries(self):
        files = self.as_root("dpkg -L lbsh")
        for name in ("man1/lbsh.1.gz", "man3/liblb.3.gz", "examples/lb.config.send", "/etc/logrotate.d/lbsh",
                     "vendor-completions/_lbc", "pkgconfig/liblb.pc"):
            self.assertIn(name + "\n", files)
        self.assertIn('ExecStart="/usr/bin/lbrm"', self.as_root("cat /usr/lib/systemd/system/lbrm.service"))
        self.assertIn("libssl3", self.as_root("dpkg -s lbsh | grep ^Depends"))

    def test_it_is_in_etc_shells_while_it_is_installed(self):
        self.assertEqual(self.as_root("grep -x /usr/bin/lbsh /etc/shells"), "/usr/bin/lbsh\n")
        self.assertNotIn("lbsh", self.as_root("dpkg -r lbsh >&2 && cat /etc/shells && dpkg -i lbsh_*.deb >&2"))

    def start_users_pool(self):
        self.addCleanup(self.as_user, "lbc down; rm -r in out")
        self.as_user("lbc up --local 3; mkdir in out; for n in 1 2 3; do seq $n 50000 >in/$n; done")

    def assert_job_done(self):
        for source in (self.home / "in").iterdir():
            self.assertEqual(lzma.decompress((self.home / f"out/{source.name}.xz").read_bytes()), source.read_bytes())
        self.assertIn("xz", self.as_user("lbc acct --on n2; lbc acct --on n3"))

    def test_an_ordinary_user_runs_the_main_job(self):
        self.start_users_pool()
        self.as_user(f"rm -f .lbsh/*/lb.acct; LB_ON=any; {JOB}")
        self.assert_job_done()
        self.assertEqual(self.as_user("env -i LB_ON=n3 /usr/bin/lbsh -c 'printenv LB_MACHINE'"), "n3\n")

    @unittest.skipUnless(shutil.which("crontab"), "cron is not installed")
    def test_a_crontab_line_finds_the_pool_and_says_nothing(self):
        self.start_users_pool()
        (self.home / "table").write_text(f"@reboot LB_ON=any lbsh -c '{JOB}' >said 2>&1; echo $? >status\n")
        self.as_user("rm -f .lbsh/*/lb.acct; crontab table")
        self.as_root("cron </dev/null >/dev/null 2>&1")
        status = self.home / "status"
        self.assertEqual(wait_until(lambda: status.exists() and status.read_text(), "cron has run the job"), "0\n")
        self.assertEqual((self.home / "said").read_text(), "")
        self.assert_job_done()
