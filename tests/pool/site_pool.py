"""A site's pool on test hosts. Each has its own /etc, /run and /var, so this machine is untouched."""

import json
import shutil
import subprocess

from harness import BIN, TESTS, HostPool, finish, wait_until

ACCOUNTS = {"ann": 61001, "bob": 61002, "loadbal": 61003, "guest": 61004}
CREW = 61010

# The mounts are the host's own, and go when it does.
FURNISH = """set -e
mount -t tmpfs -o mode=755 tmpfs /run
cp -a /etc /run/etc
mount --bind /run/etc /etc
rm -rf /etc/lbsh /etc/lbrc /etc/lb.config.*
for folder in /var/lib /var/log; do mount -t tmpfs -o mode=755 tmpfs $folder; done
mount -t tmpfs tmpfs /dev/shm
printf %s "$1" >>/etc/passwd
printf %s "$2" >>/etc/group
"""

TALK = """
import socket, sys
connection = socket.socket(socket.AF_UNIX)
connection.connect(sys.argv[1])
connection.sendall(sys.argv[2].encode())
reply = b""
while not reply.endswith(b"\\nENDx\\n") and (byte := connection.recv(1)):
    reply += byte
print(reply.decode(), end="")
"""

OPEN_RULES = "MACHINE *\nALLUSERS\nALLTIMES\nALLCOMMANDS"


class SitePool(HostPool):
    """The CA is on a. ann is in the group crew, and guest has an account only on a."""

    def __init__(self):
        super().__init__()
        # The checkout may be closed to other users.
        shutil.copytree(BIN, self.root / "bin")
        subprocess.run(["chmod", "-R", "a+rX", self.root], check=True)
        self.env["PATH"] = f"{self.root}/bin:/usr/bin:/bin:/usr/sbin:/sbin"
        del self.env["LB_DIR"]

    def new_folder(self):
        folder = super().new_folder()
        folder.chmod(0o1777)
        return folder

    def on_origin(self, argv):
        return argv

    def begin(self, host, user, *argv, **options):
        change = [] if user == "root" else ["setpriv", "--reuid", user, "--regid", user, "--init-groups"]
        return self.start([TESTS / "testbed", "run", host, *change, *argv], **options)

    def do(self, host, user, *argv):
        return finish(self.begin(host, user, *argv))

    def script(self, user, text, host="a"):
        return self.do(host, user, "lbsh", "-c", text)

    def admin(self, host, text):
        result = self.do(host, "root", "sh", "-ec", text)
        assert result.returncode == 0, f"{text}: {result.stdout}{result.stderr}"
        return result.stdout

    def begin_talk(self, host, user, daemon, text, folder=None):
        folder = folder or f"/run/lbsh/{host}/{daemon}"
        return self.begin(host, user, "python3", "-c", TALK, f"{folder}/{daemon}.sock", text)

    def say(self, host, user, daemon, text):
        return finish(self.begin_talk(host, user, daemon, text)).stdout

    def set_rules(self, host, kind, body):
        self.admin(host, f"echo 'LBCONFIG {kind}\n{body}\nEND' >/etc/lb.config.{kind}; lbc reconfig")

    def join(self, host, verb="enrol"):
        file = self.work / "credentials"
        self.admin("a", f"lbc site {verb} {host} -o {file}")
        self.admin(host, f"lbc site join {file}; rm {file}")

    def report(self, host, user, *words):
        return json.loads(self.do(host, user, "lbc", "--json", *words).stdout)

    def await_sound(self):
        for host in self.machines:
            query = f"FROM USER {host}\nTOxx LBSM {host}\nSTAT\nENDx\n"
            others = " ".join(other for other in self.machines if other != host)
            wait_until(lambda: f"STAT {others}\n" in self.say(host, "root", "lbsm", query), f"{host} sees {others}")

    def up(self):
        for host in self.machines:
            accounts = {name: number for name, number in ACCOUNTS.items() if name != "guest" or host == "a"}
            users = "".join(f"{name}:x:{number}:{number}::/home/{name}:/bin/sh\n" for name, number in accounts.items())
            groups = "".join(f"{name}:x:{number}:\n" for name, number in accounts.items()) + f"crew:x:{CREW}:ann\n"
            self.testbed("run", host, "sh", "-c", FURNISH, "sh", users, groups)
        self.admin("a", "lbc site create")
        for host in self.machines[1:]:
            self.join(host)
        for host in self.machines:
            self.admin(host, "lbc start")
        self.await_sound()
        self.first_answer = self.script("ann", "LB_ON=b /bin/true")
        # a comes last, so that its hints are fresh.
        for host in reversed(self.machines):
            self.set_rules(host, "receive", OPEN_RULES)

    def close(self):
        self.remove()
