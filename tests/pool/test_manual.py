"""Every example of the manual, taken from the page itself."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import manual
from harness import BIN, SANITIZED
from manual import TOP
from peers import PeerPool

EXAMPLES = list(manual.examples())
# The beginnings of the lines that are only checked to exist and parse, and why.
NOT_RUN = {
    "scripts/demo": "it builds anew; Demo runs the rest of it",
    "scripts/": "it builds anew, or runs these very tests",
    "tests/bench/": "a benchmark takes minutes of a quiet machine",
    "cmake --preset": "it needs a build of its own",
    "cpack": "test_package makes and installs the package",
    "tests/": "it is a test itself",
}
# Each host gets the programs in /usr/local, and an /etc, /run and /var of its own for a site's pool.
FURNISH = """set -e; cd "$1"; mount -t tmpfs -o mode=755 tmpfs scratch; cd scratch
mkdir etc; cp -a /etc/. etc; rm -rf etc/lbsh etc/lbrc etc/lb.config.*; cp "$2" etc/ssh/ssh_config
for kept in testbed sshd; do mkdir $kept; mount --rbind /run/$kept $kept; done
mount --bind etc /etc; mount --rbind . /run; mount --bind ../prefix /usr/local
for folder in /var/lib /var/log; do mount -t tmpfs -o mode=755 tmpfs $folder; done"""
RECORD = "lbacct1 id={} receiver=b origin=a user=ann outcome=exit command=/bin/xz start_us=1000000 end_us=2000000 cpu_us=900000 end\n"
FILES = {
    "in/one file": "1\n", "in/two": "2\n", "out/.keep": "", "big": "text\n" * 1000, "model": "1\n", "logs/a.log": "a\n",
    "build/bin/lbsh": "a stand-in, which is quicker to compress\n", "simulate": "#!/bin/sh\nexec cat\n",
    "old.acct": RECORD.format(1), "older.acct": RECORD.format(2), "main.c": "int main(void) { return 0; }\n",
    "Makefile": "main: main.o\n", "CMakeLists.txt": "cmake_minimum_required(VERSION 3.25)\nproject(a C)\nadd_executable(main main.c)\n",
}
HARMLESS = r"(?m)^(lb(sh|run): .*: runs (locally )?on |lbc: (submitted )?job \d+( is queued|$)).*\n"


def of_kind(*kinds):
    return [example for example in EXAMPLES if example.kind in kinds]


def reason_not_to_run(line):
    command = re.sub(r"^(\w+=\S* )*", "", line)
    return next((reason for beginning, reason in NOT_RUN.items() if command.startswith(beginning)), None)


def run(*argv, **options):
    return subprocess.run(argv, capture_output=True, text=True, check=False, **options)


class Pages(unittest.TestCase):
    def test_every_block_is_of_a_kind_that_is_tried(self):
        tried = of_kind("sh", "console", "crontab", "c", "conf", "declaration", "message", "text")
        self.assertEqual([str(example) for example in EXAMPLES if example not in tried], [])
        for example in of_kind("text"):
            print(f"\nnot run: {example}: it is a picture, and no command", end="", file=sys.stderr)
            self.assertNotRegex(example.text, r"(?m)^(\$ |lbc |lbsh --?[a-z]|lbrun |LBCONFIG)", str(example))

    def test_config_files_are_sound(self):
        for example in of_kind("conf"):
            with self.subTest(str(example)), tempfile.NamedTemporaryFile("w") as file:
                print(example.text, file=file, flush=True)
                self.assertEqual(run(BIN / "lbc", "check", file.name).stdout, f"{file.name}: no errors\n")

    def test_declarations_are_the_headers(self):
        def bare(text):
            return re.sub(r"(?s)/\*.*?\*/|\s", "", text)
        for example in of_kind("declaration"):
            self.assertIn(bare(example.text), bare((TOP / "remote/liblb/lb.h").read_text()), str(example))

    def test_what_is_not_run_exists_and_parses(self):
        for example in of_kind("sh"):
            self.assertEqual(run(BIN / "lbsh", "-n", input=example.text).stderr, "", str(example))
            for line in filter(reason_not_to_run, example.text.splitlines()):
                print(f"\nnot run: {example}: {line.partition(' #')[0].strip()}: {reason_not_to_run(line)}", end="", file=sys.stderr)
                with self.subTest(line):
                    self.check_names_in(line.partition(" #")[0])

    def check_names_in(self, line):
        for preset in re.findall(r"--preset (\S+)", line):
            self.assertIn(f'"{preset}"', (TOP / "CMakePresets.json").read_text())
        for name, arguments in re.findall(r"((?:scripts|tests)/\S+)([^;&|]*)", line):
            source = (TOP / name).read_text()
            if name.endswith(".py"):
                compile(source, name, "exec")
            else:
                self.assertEqual(run("bash", "-n", TOP / name).stderr, "")
            for word in re.findall(r"(?<![\w/-])-*[a-z][a-z_-]*(?![\w/-])", arguments):
                self.assertTrue(word in source or any(TOP.glob(f"tests/*/{word}*")), f"{name} knows no {word}")

    def test_commands_in_the_prose_have_those_options(self):
        for page, command in manual.commands_in_prose():
            program, *words = re.split(r" -- | \\?\| |'", command)[0].split()
            verbs = re.match(r"(site [a-z]+|sim (choose|aggregate)|[a-z]+)?", " ".join(words))[0].split() if program == "lbc" else []
            text = run(BIN / program, *verbs, "--help").stdout
            with self.subTest(f"{page}: {command}"):
                self.assertIn(" ".join([program, *verbs]), text)
                for option in re.findall(r"--[a-z-]+", " ".join(words)):
                    self.assertIn(option, text + " --json --site")

    def test_links_lead_somewhere(self):
        for page, target, anchor in manual.links():
            with self.subTest(f"{page}: {target.name}#{anchor}"):
                self.assertTrue(target.exists() and (not anchor or anchor in manual.anchors_of(target)))


class Demo(unittest.TestCase):
    def test_the_demo_after_its_build(self):
        with tempfile.TemporaryDirectory(prefix="lbsh-test-") as name:
            project = Path(name)
            (project / "scripts").mkdir()
            shutil.copy(TOP / "scripts/demo", project / "scripts")
            (project / "scripts/setup").symlink_to("/bin/true")
            (project / "build/bin").mkdir(parents=True)
            for program in ("lbc", "lbsh"):
                (project / "build/bin" / program).write_text(f'#!/bin/sh\nexec {shlex.quote(str(BIN / program))} "$@"\n')
                (project / "build/bin" / program).chmod(0o755)
            result = run(project / "scripts/demo")
        self.assertEqual((result.stderr, result.returncode), ("", 0))
        self.assertRegex(result.stdout, "(?s)runs on n3.*unpacks to its original.\nThe pool is down.\n$")


class Hosts(unittest.TestCase):
    """As a reader would type them on hosta, with real ssh and Slurm, one page's in their order."""

    @classmethod
    def setUpClass(cls):
        cls.pool = pool = PeerPool("ssh", "/usr/sbin/sshd", ("hosta", "hostb", "hostc", "hostd"))
        cls.addClassCleanup(pool.remove)
        (pool.root / "scratch").mkdir()
        subprocess.run(["cmake", "--install", BIN.parent, "--prefix", pool.root / "prefix"], check=True, stdout=subprocess.DEVNULL)
        for host in pool.machines:
            pool.testbed("run", host, "sh", "-c", FURNISH, "sh", pool.root, pool.config)
        pool.env.update(PATH="/usr/local/bin:/usr/bin:/bin:/usr/sbin", EDITOR="sed -i /NONE/d")
        del pool.env["LB_DIR"]

    def shell(self, script, **options):
        result = self.pool.run(["lbsh", "-ec", script], **options)
        self.assertEqual((re.sub(HARMLESS, "", result.stderr), result.returncode), ("", 0), result.stdout)
        return result.stdout

    def furnish(self, page):
        work = self.pool.work = self.pool.new_folder()
        for name, text in FILES.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_text(text)
        (work / "simulate").chmod(0o755)
        if page == "docs/install.md":
            shutil.rmtree(work / "build")
            (work / "build").symlink_to(BIN.parent)
        for example in of_kind("conf"):
            if example.page == page:
                (work / Path(page).stem).write_text(example.text)

    def try_sh(self, text):
        if text.startswith("#!"):
            (self.pool.work / "script").write_text(text)
            self.shell("sbatch --quiet --wait script" if "#SBATCH" in text else "chmod +x script; lbrun --movable ./script 1000")
        else:
            self.shell("".join(line for line in text.splitlines(True) if not reason_not_to_run(line)))

    def try_console(self, text):
        for command, output in re.findall(r"(?ms)^\$ ([^\n]*)\n(.*?)(?=^\$ |\Z)", text):
            if command.startswith("cat "):
                (self.pool.work / command[4:]).write_text(output)
            self.assertEqual(self.pool.run(["lbsh", "-c", command], stderr=subprocess.STDOUT).stdout, output)

    def try_crontab(self, text):
        (self.pool.work / "table").write_text(text)
        self.shell("crontab -n table >/dev/null 2>&1; rm logs/*; echo text >logs/a.log")
        variables = re.findall(r"(?m)^\w+=.*", text)
        for command in re.findall(r"(?m)^(?:@\w+|(?:[\d*/,-]+ ){5})(.*)", text):
            self.shell(shlex.join(["env", "-i", f"HOME={self.pool.root}", "PATH=/usr/bin:/bin", *variables, "sh", "-c", command]))
        self.assertTrue((self.pool.work / "logs/a.log.xz").exists())

    def try_c(self, text):
        (self.pool.work / "example.c").write_text(text)
        self.shell(f"cc -Wall -Werror {'-fsanitize=address,undefined' * SANITIZED} example.c $(pkg-config --cflags --libs liblb); ./a.out")

    def try_message(self, text):
        self.assertIn("\nPLAC", self.pool.talk("hosta", "lbsm", text.replace("n1", "hosta")))

    def try_all(self, examples, prepare=lambda: None):
        self.assertTrue(examples)
        page = None
        for example in examples:
            if example.page != page:
                self.furnish(page := example.page)
            with self.subTest(str(example)):
                prepare()
                getattr(self, f"try_{example.kind}")(example.text)

    def bring_up(self):
        roster = self.pool.root / ".lbsh/lb.pool"
        if not roster.exists() or "hostd" not in roster.read_text():
            self.shell("lbc up hostb hostc hostd")

    def test_a_pool_over_ssh(self):
        self.pool.dir = self.pool.root / ".lbsh"
        self.addCleanup(self.shell, "lbc down")
        pages = ("docs/admin.md", "docs/slurm.md")
        self.try_all([each for each in of_kind("sh", "console", "crontab", "c", "message") if each.page not in pages], self.bring_up)

    @unittest.skipUnless(Path("/usr/sbin/slurmd").exists(), "Slurm is not installed")
    def test_slurm(self):
        self.pool.service = "slurm"
        self.pool.env["SLURM_CONF"] = str(self.pool.start_peers())
        self.try_all([each for each in EXAMPLES if each.page == "docs/slurm.md"])

    def test_a_site(self):
        self.addCleanup(self.shell, "lbc stop; ssh hostb lbc stop; rm -r /etc/lbsh; ssh hostb rm -r /etc/lbsh")
        self.try_all([each for each in EXAMPLES if each.page == "docs/admin.md"])
        self.shell("ssh hostb 'sed -i \"/NONE/d; s/ALLUSERS/USER root/\" /etc/lb.config.receive; lbc start'")
        self.assertEqual(self.shell("env -i LB_ON=hostb /usr/local/bin/lbsh -c /bin/hostname"), "hostb\n")
        self.assertIn("link is not a regular file", self.shell("ln -s model link; ! lbc site renew hostb -o link 2>&1"))
