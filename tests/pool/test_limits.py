"""The limits of docs/trust.md that no ordinary use reaches."""

import os
import resource
import select
import socket
import ssl
import unittest

from harness import PATIENCE, PoolTest, wait_until


def is_closed(connection):
    poll = select.poll()
    poll.register(connection, select.POLLRDHUP)
    return bool(poll.poll(0))


class Limits(PoolTest):
    def setUp(self):
        super().setUp()
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        if hard < 4096:
            self.skipTest("it needs 4,096 descriptors")
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))

    def dial(self):
        port = int((self.pool.dir / "n2" / "port").read_text())
        return self.enterContext(socket.create_connection(("127.0.0.1", port), PATIENCE))

    def join(self, name):
        connection = self.enterContext(self.pool.connect("n2", "lbrm"))
        connection.sendall(f"FROM USER n2\nTOxx LBRM n2\nJOIN {name}\nENDx\n".encode())
        return connection

    def test_the_oldest_half_open_connection_gives_way(self):
        strangers = [self.dial() for _ in range(2049)]
        wait_until(lambda: is_closed(strangers[0]), "the first is closed")
        self.assertFalse(is_closed(strangers[-1]))
        self.check("LB_ON=n2 printenv LB_MACHINE", "n2\n")

    def test_only_so_many_connections_wait_for_their_request(self):
        waiting = [self.join(number) for number in range(2049)]
        wait_until(lambda: any(map(is_closed, waiting)), "one is closed")
        self.assertFalse(all(map(is_closed, waiting)))
        for connection in waiting:
            connection.close()
        self.check("LB_ON=n2 seq 2 | LB_ON=n2 tac", "2\n1\n")

    @unittest.skipUnless("LBSH_SLOW_TESTS" in os.environ, "it waits for two minutes; set LBSH_SLOW_TESTS")
    def test_nothing_waits_for_ever(self):
        context = ssl.create_default_context(cafile=self.pool.dir / "lb.ca.pem")
        context.check_hostname = False
        context.load_cert_chain(self.pool.dir / "n1" / "certificate.pem", self.pool.dir / "n1" / "key.pem")
        member = self.enterContext(context.wrap_socket(self.dial()))
        local = self.enterContext(self.pool.connect("n2", "lbrm"))
        for name, connection in {"a task without a request": self.join("never"), "a stranger": self.dial(),
                                 "a silent client": local, "an idle member": member}.items():
            wait_until(lambda: is_closed(connection), f"{name} is sent away", 150)
