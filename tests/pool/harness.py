"""Real pools for tests: on loopback, or on the hosts of tests/testbed."""

import contextlib
import json
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("LBSH_BIN", TESTS.parent / "build" / "bin"))
USER = pwd.getpwuid(os.geteuid()).pw_name
SANITIZED = "LBSH_SANITIZED" in os.environ
DAEMONS = ("lbnet", "lblim", "lbtim", "lbrm", "lbsm")
# Only a hang reaches this; nothing here measures speed.
PATIENCE = int(os.environ.get("LBSH_TEST_PATIENCE", 60))


def wait_until(condition, what, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain until {what}")
        time.sleep(0.01)
    return value


def state_of(pid):
    """The letter in /proc/PID/stat, or None for a process that has ended."""
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (OSError, IndexError):
        return None
    return None if state in "ZX" else state


def kill_and_wait(pid):
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not state_of(pid) and not open_descriptors(pid), f"{pid} has ended")


def open_descriptors(pid):
    """Counts those of every thread, since a dying process's last thread may still hold them."""
    with contextlib.suppress(OSError):
        return max(len(os.listdir(task / "fd")) for task in Path(f"/proc/{pid}/task").iterdir())
    return 0


@contextlib.contextmanager
def stopped(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        wait_until(lambda: state_of(pid) == "T", f"{pid} has stopped")
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


class Pool:
    """A scratch folder, and the means to run programs on the origin of a pool in it."""

    machines = ()

    def __init__(self, folder_name="pool"):
        self.root = Path(tempfile.mkdtemp(prefix="lbsh-test-")).resolve()
        self.dir = self.root / folder_name
        self.work = self.new_folder()
        self.env = {"PATH": f"{BIN}:/usr/bin:/bin:/usr/sbin:/sbin", "HOME": str(self.root),
                    "LB_DIR": str(self.dir)}

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.root))

    def on_origin(self, argv):
        return argv

    def start(self, argv, env=None, cwd=None, **options):
        defaults = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                    "encoding": "utf-8", "errors": "surrogateescape", "start_new_session": True}
        return subprocess.Popen(self.on_origin([str(word) for word in argv]), cwd=cwd or self.work,
                                env=self.env | (env or {}), **(defaults | options))

    def run(self, argv, patience=PATIENCE, **options):
        return finish(self.start(argv, **options), patience)

    def sh(self, script, **options):
        return self.run(["lbsh", "-c", script], **options)

    def spawn(self, script, **options):
        return self.start(["lbsh", "-c", script], **options)

    def lbc(self, *words):
        result = self.run(["lbc", *words])
        assert result.returncode == 0, f"lbc {' '.join(words)}: {result.stdout}{result.stderr}"
        return result.stdout

    def status(self, machine):
        return json.loads(self.run(["lbc", "status", "--json", "--on", machine]).stdout)["machines"][0]

    def pid(self, machine, daemon):
        return int((self.dir / machine / f"{daemon}.pid").read_text())

    def read_pid(self, name):
        """Waits for a task to write its process id to a file."""
        path = self.work / name
        return int(wait_until(lambda: path.exists() and path.read_text().strip(), f"{name} is written"))

    def connect(self, machine, daemon):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(PATIENCE)
        connection.connect(str(self.dir / machine / f"{daemon}.sock"))
        return connection

    def talk(self, machine, daemon, text):
        """Sends bytes to a daemon, and returns its first message."""
        with self.connect(machine, daemon) as connection:
            connection.sendall(text if isinstance(text, bytes) else text.encode())
            return read_message(connection)

    def candidates(self):
        origin = self.machines[0]
        reply = self.talk(origin, "lbsm", f"FROM USER {origin}\nTOxx LBSM {origin}\nSTAT\nENDx\n")
        return next(line.split()[1:] for line in reply.splitlines() if line.startswith("STAT"))

    def backlog(self, machine, daemon):
        """The connections that a stopped daemon has yet to accept."""
        listing = self.run(["ss", "-xlH", "src", self.dir / machine / f"{daemon}.sock"]).stdout
        return int(listing.split()[2])

    @staticmethod
    def rules(*lines, user=f"USER {USER}", times="ALLTIMES", commands="ALLCOMMANDS"):
        return "\n".join(("MACHINE *", user, times, commands, *lines))

    def configure(self, machine, kind, body):
        (self.dir / machine / f"lb.config.{kind}").write_text(f"LBCONFIG {kind}\n{body}\nEND\n")
        self.lbc("reconfig")

    def restore(self):
        """Undoes what a test did to the pool."""
        for path in self.dir.glob("*/lb.config.*"):
            path.unlink()
        self.lbc("up")

    def processes(self):
        """Every living process of this pool: daemons, keepers, shells and tasks all have its HOME."""
        found = {}
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if os.fsencode(self.root) in (entry / "environ").read_bytes() and state_of(entry.name):
                    found[int(entry.name)] = (entry / "comm").read_text().strip()
        return found

    def strays(self):
        return {pid: name for pid, name in self.processes().items() if name not in DAEMONS}

    def close(self):
        try:
            self.lbc("down")
            self.check_logs()
            wait_until(lambda: not self.processes(), f"nothing is left of {self.processes()}", 20)
        finally:
            for pid in self.processes():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.remove()

    def check_logs(self):
        for log in self.dir.glob("*/*.log"):
            text = log.read_text(errors="replace")
            assert not re.search("Sanitizer|runtime error|terminate called", text), f"{log}:\n{text}"

    def remove(self):
        shutil.rmtree(self.root)


class LoopbackPool(Pool):
    machines = ("n1", "n2", "n3")

    def up(self):
        self.lbc("up", "--local", str(len(self.machines)))


class HostPool(Pool):
    machines = ("a", "b", "c")

    def __init__(self, machines=None, cores="max"):
        if os.geteuid() != 0:
            raise unittest.SkipTest("test hosts need root")
        super().__init__()
        self.machines = machines or self.machines
        self.env["TESTBED"] = os.environ.get("TESTBED", f"t{os.getpid()}")
        try:
            quotas = cores if isinstance(cores, dict) else dict.fromkeys(self.machines, cores)
            self.testbed("up", *(f"{host}:{quotas[host]}" for host in self.machines))
        except subprocess.CalledProcessError as error:
            self.remove()
            raise unittest.SkipTest(f"test hosts cannot be made here: {error.stderr}") from error

    def testbed(self, *words):
        # Without this pool's HOME, so that the hosts themselves do not count as its processes.
        env = {name: self.env[name] for name in ("PATH", "TESTBED")}
        return subprocess.run([TESTS / "testbed", *map(str, words)], env=env, check=True, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True).stdout

    def on_origin(self, argv):
        return [str(TESTS / "testbed"), "run", self.machines[0], *argv]

    def up(self):
        self.lbc("up", "--rsh", f"'{TESTS}/testbed' rsh", *self.machines[1:])

    def remove(self):
        self.testbed("down")
        super().remove()


def finish(process, patience=PATIENCE):
    try:
        out, err = process.communicate(timeout=patience)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def read_message(connection):
    reply = b""
    while not reply.endswith(b"\nENDx\n") and (byte := connection.recv(1)):
        reply += byte
    return reply.decode()


class PoolTest(unittest.TestCase):
    """One pool for the class, and a fresh working directory for each test."""

    make_pool = LoopbackPool

    @classmethod
    def setUpClass(cls):
        cls.pool = cls.make_pool()
        cls.addClassCleanup(cls.pool.close)
        cls.pool.up()

    def setUp(self):
        self.work = self.pool.work = self.pool.new_folder()

    def check(self, script, stdout, **options):
        result = self.pool.sh(script, **options)
        self.assertEqual((result.stdout, result.stderr, result.returncode), (stdout, "", 0))

    def assert_fails(self, result, status, message):
        self.assertEqual((result.stdout, result.returncode), ("", status), result.stderr)
        self.assertRegex(result.stderr, message)

    def trace(self, script, **options):
        """What LB_TRACE says of a script that succeeds."""
        result = self.pool.sh(f"LB_TRACE=1; {script}", **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def assert_stays(self, script, reason, **options):
        self.assertRegex(self.trace(f"LB_ON=any; {script}", **options), f"runs locally.*{reason}")

    def assert_moves(self, script, **options):
        self.assertRegex(self.trace(f"LB_ON=any; {script}", **options), r"runs on \w+ \(LB_ON=any\)")
