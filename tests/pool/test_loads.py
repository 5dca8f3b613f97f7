"""How machines learn each other's loads: on a ring, and by broadcast."""

import contextlib
import os
import signal
import socket

from harness import PATIENCE, LoopbackPool, PoolTest, finish, kill_and_wait, stopped, wait_until
from site_pool import SitePool

BROADCAST = "127.255.255.255"


def ask(pool, machine, keyword="ALLx"):
    """The reply of that machine's lblim: for each section, its head and then its lines, as words."""
    sections = {}
    with pool.connect(machine, "lblim") as connection:
        connection.sendall(f"FROM USER x\nTOxx LIMx {machine}\n{keyword}\nENDx\n".encode())
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile() as reply:
            lines = [line.split() for line in reply]
    for words in lines:
        if len(words[0]) == 4 and words[0][:2].isupper():
            current = sections[words[0]] = [words[1:]]
        else:
            current.append(words)
    return sections


def index(line, name):
    return float(dict(word.split(":") for word in line[1:])[name])


def mean(pool, machine):
    """How many machines it has counted, and how busy they are on average."""
    head, line = ask(pool, machine)["MEAN"]
    return int(head[0]), index(line, "busy")


def known(pool, machine):
    return {line[0]: index(line, "busy") for line in ask(pool, machine)["ALLx"][1:]}


def set_loads(pool, words, placement="*"):
    (pool.dir / "lb.config.send").write_text(
        f"LBCONFIG SEND\nELIGIBLE\nCOMMAND printenv\nPLACEMENT\nMACHINE {placement}\nLOADS {words}\nEND\n")
    pool.lbc("reconfig")


@contextlib.contextmanager
def busy(pool, machines):
    """Each runs a task that always wants a CPU, and hardly takes any from the tests."""
    tasks = [pool.start(["lbrun", "--on", machine, "nice", "-n19", "sh", "-c", "while :; do :; done"])
             for machine in machines]
    try:
        yield
    finally:
        for task in tasks:
            os.killpg(task.pid, signal.SIGTERM)
            finish(task)


def await_mean(pool, machines, count, expected, tolerance=0.001):
    def agrees(machine):
        counted, found = mean(pool, machine)
        return counted == count and abs(found - expected) <= tolerance
    wait_until(lambda: all(map(agrees, machines)), f"all count {count} machines with a mean of {expected}")


class SevenMachines(LoopbackPool):
    machines = tuple(f"n{number}" for number in range(1, 8))


class Ring(PoolTest):
    make_pool = SevenMachines

    def agree_while_machines_come_and_go(self, scheme, tolerance=0.001):
        pool = self.pool
        set_loads(pool, scheme)
        with busy(pool, ["n2", "n5"]):
            await_mean(pool, pool.machines, 7, 2 / 7, tolerance)
            for machine in ("n3", "n5"):
                kill_and_wait(pool.pid(machine, "lblim"))
            await_mean(pool, ["n1", "n2", "n4", "n6", "n7"], 5, 1 / 5, tolerance)
            wait_until(lambda: sorted(pool.candidates()) == ["n2", "n4", "n6", "n7"], "the dead are passed over")
            pool.lbc("up")
            await_mean(pool, pool.machines, 7, 2 / 7, tolerance)

    def test_symmetric(self):
        self.agree_while_machines_come_and_go("symmetric")

    def test_asymmetric(self):
        self.agree_while_machines_come_and_go("asymmetric")

    def test_jelasity(self):
        self.agree_while_machines_come_and_go("jelasity", tolerance=0.12)

    def test_a_watcher_cannot_have_an_echo_repeated(self):
        self.assertIn("EROR bad WTCH goes with", self.pool.talk("n1", "lblim", "FROM USER n1\nTOxx LIMx n1\nECHO 9\nWTCH\nENDx\n"))

    def test_a_machine_that_may_send_nowhere_still_counts(self):
        self.addCleanup(self.pool.restore)
        set_loads(self.pool, "symmetric")
        self.pool.configure("n4", "send", "LOADS symmetric")
        with busy(self.pool, ["n4"]):
            await_mean(self.pool, self.pool.machines, 7, 1 / 7)
        self.assertEqual(list(known(self.pool, "n4")), ["n4"])

    def test_only_another_lblim_may_speak_on_the_ring(self):
        set_loads(self.pool, "symmetric", placement="n2")
        message = "FROM LIMx n1\nTOxx LIMx {}\nRING hello 1\nENDx\n"
        self.assertIn("EROR bad RING is for another", self.pool.talk("n1", "lblim", message.format("n1")))
        self.assertIn("EROR forbidden", self.pool.talk("n1", "lbnet", message.format("n3")))


class FortyMachines(LoopbackPool):
    machines = tuple(f"n{number}" for number in range(1, 41))


class LargePool(PoolTest):
    make_pool = FortyMachines

    def test_it_has_a_ring_by_default_and_places_by_the_candidates_and_the_mean(self):
        pool = self.pool
        taken = pool.machines[1:11]
        with busy(pool, taken):
            await_mean(pool, pool.machines, 40, 1 / 4)
            reply = ask(pool, "n40")
            self.assertEqual(reply["RING"][0][0], "symmetric")
            self.assertLess(len(reply["ALLx"]), 30)
            self.assertEqual(len(reply["ALLx"]) - 1 + len(reply["REST"][0]), 40)
            # n40 has not placed the busy machines' tasks, and so knows only what the ring says.
            query = "FROM USER n40\nTOxx LBSM n40\nTASK\n0 /bin/true\nANYx\n0\nENDx\n"
            idle = {name for name, load in known(pool, "n40").items() if load == 0}
            wait_until(lambda: set(pool.machines[:-1]) <= set(pool.talk("n40", "lbsm", query.replace(
                "TASK\n0 /bin/true\nANYx\n0", "STAT")).split()), "n40 may use all")
            chosen = [pool.talk("n40", "lbsm", query).split("PLAC\n0 ")[1].split()[0] for _ in range(39)]
            self.assertLessEqual(set(chosen[:4]), idle)
            self.assertGreater(len(set(chosen) - set(known(pool, "n40"))), 5)


class Broadcast(PoolTest):
    def setUp(self):
        super().setUp()
        self.ear = self.enterContext(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        for option in (socket.SO_REUSEADDR, socket.SO_BROADCAST):
            self.ear.setsockopt(socket.SOL_SOCKET, option, 1)
        self.ear.bind((BROADCAST, 0))
        self.ear.settimeout(PATIENCE)
        set_loads(self.pool, f"broadcast {BROADCAST} {self.ear.getsockname()[1]}")

    def hear(self, machine, words):
        while f"FROM LIMx {machine}\n".encode() not in (datagram := self.ear.recv(2000)) or words not in datagram:
            pass
        return datagram

    def await_broadcasts_alone(self):
        def connections():
            return self.pool.run(["ss", "-xH", "src", self.pool.dir / "n2" / "lblim.sock"]).stdout.count("\n")
        wait_until(lambda: connections() == 2, "only its own lbsm and lbrm are connected to n2's lblim")

    def test_reports_need_no_connection_and_forged_or_replayed_ones_are_ignored(self):
        pool = self.pool
        self.await_broadcasts_alone()
        with stopped(pool.pid("n3", "lbnet")), busy(pool, ["n2"]):
            genuine = self.hear("n2", b" busy:1 ")
            wait_until(lambda: known(pool, "n3").get("n2") == 1, "n3 has heard without lbnet")
        wait_until(lambda: known(pool, "n1").get("n2") == 0, "n2 is idle again")
        forged = genuine.replace(b"SEQN ", b"SEQN 99")
        for datagram in (genuine, forged, forged[64:], genuine[:70], b"", bytes(1400)):
            self.ear.sendto(datagram, self.ear.getsockname())
            for _ in range(5):
                self.assertNotEqual(known(pool, "n1").get("n2"), 1)
        with busy(pool, ["n2"]):
            wait_until(lambda: known(pool, "n1").get("n2") == 1, "n2's own reports still count")

    def test_a_restarted_machine_is_heard_with_its_new_key(self):
        self.await_broadcasts_alone()
        self.pool.lbc("restart", "lblim", "--on", "n2")
        with busy(self.pool, ["n2"]):
            wait_until(lambda: known(self.pool, "n1").get("n2") == 1, "n1 hears n2 again")
        self.await_broadcasts_alone()


class Site(PoolTest):
    make_pool = SitePool

    def set_loads(self, words):
        for host in self.pool.machines:
            self.pool.set_rules(host, "send", f"PLACEMENT\nMACHINE *\nLOADS {words}")

    def test_the_ring_is_for_the_daemons_account(self):
        self.set_loads("symmetric")
        wait_until(lambda: [each["ring"]["machines"] for each in self.pool.report("a", "ann", "status")["machines"]] == [3] * 3,
                   "all count three machines")
        self.assertIn("EROR bad RING is for another",
                      self.pool.say("a", "ann", "lbnet", "FROM LIMx a\nTOxx LIMx b\nRING hello 1\nENDx\n"))

    def test_broadcasts_cross_a_network(self):
        self.set_loads("broadcast 10.213.0.255 7388")
        wait_until(lambda: self.pool.admin("b", "ss -xH src /run/lbsh/b/lblim/lblim.sock").count("\n") == 2,
                   "only its own lbsm and lbrm are connected to b's lblim")
        self.pool.await_sound()

    def test_an_address_of_another_network_is_reported(self):
        self.set_loads("broadcast 10.214.0.255 7388")
        wait_until(lambda: "loads go point to point" in self.pool.do("a", "ann", "lbc", "status").stdout, "it is reported")
        self.pool.await_sound()
