"""The daemons' sockets, spoken to directly."""

import socket
import ssl

from harness import PATIENCE, LoopbackPool, PoolTest, read_message

COMPONENTS = {"lbsm": "LBSM", "lbrm": "LBRM", "lblim": "LIMx", "lbtim": "TIMx"}


def message(component, body, machine="n1"):
    return f"FROM USER n1\nTOxx {component} {machine}\n{body}\nENDx\n"


class Protocol(PoolTest):
    def tearDown(self):
        self.assertEqual(self.pool.lbc("status").count(" up "), 3)

    def test_the_papers_own_query_is_answered(self):
        reply = self.pool.talk("n1", "lbsm", message("LBSM", (
            "TASK\n0 /usr/local/dtbl -Pdp /usr/harry/document.tbleqnms\n1 /usr/local/deqn -Pdp\n"
            "2 /usr/local/ditroff -Pdp -ms\n3-NOPL /bin/cc /usr/harry/program.c -lm -O\n"
            "COMM\n0 1\n1 2\nDPND\n0 3\n1 3\n2 3")))
        self.assertRegex(reply, r"^FROM LBSM n1\nTOxx USER n1\nVERS 1\nPLAC\n0 LOCL\n1 LOCL\n2 LOCL\nWHYx")

    def test_a_query_of_placed_tasks_is_only_acknowledged(self):
        reply = self.pool.talk("n1", "lbsm", message("LBSM", "TASK\n0-NOPL /bin/cc a.c\nPLAC\n0 n2"))
        self.assertEqual(reply, "FROM LBSM n1\nTOxx USER n1\nVERS 1\nENDx\n")

    def test_the_three_load_queries(self):
        load = r" LA1:[\d.]+ nusers:\d+ freemem:\d+ ncpus:1 busy:[\d.]+ idle:[\d.]+ speed:[\d.]+ pressure:[\d.]+ queued:0\n"
        for query, expected in (("LOCL", f"LOCL\nn1{load}ENDx"), ("MACH n3", f"MACH n3\nn3{load}ENDx"),
                                ("ALLx", f"ALLx\nn1{load}n2{load}n3{load}ENDx"), ("MACH n9", "MACH n9\nEROR")):
            self.assertRegex(self.pool.talk("n1", "lblim", message("LIMx", query)), expected)

    def test_bad_messages_get_an_error(self):
        for daemon, component in COMPONENTS.items():
            for text, cause in (
                    (b"\xff\x00 junk", "begins with FROM"),
                    ("FROM USER n1\nENDx\n", "line 2: expected TOxx"),
                    (message(component, "TASK\n0  /bin/true"), "line 4: extra spaces"),
                    (message(component, "TASK\n0 /bin/%zz"), "hexadecimal"),
                    (message(component, "VERS 2"), "version 2"),
                    (message(component, "WHAT"), "missing|expected"),
                    (message(component, "LOCL", machine="n2"), f"this is {component} on n1"),
                    (message("USER", "LOCL"), f"this is {component} on n1")):
                with self.subTest(daemon=daemon, text=text):
                    self.assertRegex(self.pool.talk("n1", daemon, text), f"\nEROR bad .*({cause})")

    def test_a_message_that_stops_short_gets_one_too(self):
        with self.pool.connect("n1", "lbsm") as connection:
            connection.sendall(b"FROM USER n1\nTOxx LBSM n1\nTASK\n")
            connection.shutdown(socket.SHUT_WR)
            self.assertIn("EROR bad ENDx is missing", read_message(connection))

    def test_and_an_oversized_one(self):
        for daemon, megabytes in (("lbsm", 2), ("lblim", 2), ("lbtim", 2), ("lbrm", 33), ("lbnet", 33)):
            with self.subTest(daemon):
                reply = self.pool.talk("n1", daemon, b"FROM USER n1\n" + b"x" * (megabytes << 20))
                self.assertRegex(reply, r"EROR bad the message is over \d+ bytes")

    def test_lbnet_reaches_only_lbrm_and_lblim(self):
        self.assertIn("\nn2 LA1:", self.pool.talk("n1", "lbnet", message("LIMx", "LOCL", "n2")))
        self.assertIn("EROR forbidden", self.pool.talk("n1", "lbnet", message("LBSM", "STAT", "n2")))
        self.assertIn("EROR bad PEER", self.pool.talk("n1", "lbnet", message("LBRM", "PEER n3 root", "n2")))

    def test_a_request_is_refused_whole(self):
        self.pool.configure("n2", "receive", self.pool.rules("NOTCOMMAND rm"))
        self.addCleanup(self.pool.restore)
        reply = self.pool.talk("n1", "lbnet", message("LBRM", "EXEC\n0 /bin/true\n1 /bin/rm\nUPIP\nLOCL 0 1", "n2"))
        self.assertRegex(reply, "ACPT\n0 RFUS companion acceptable, but task 1 was refused\n1 RFUS hard ")

    def pipe_request(self, machine, end, other, name, program="/bin/true", wait=30):
        connection = self.pool.connect("n1", "lbnet")
        self.addCleanup(connection.close)
        body = f"EXEC\n0 {program}\nUPIP\nNLCL {end} 0 {other} {name}\nHOLD\nWAIT {wait}"
        connection.sendall(message("LBRM", body, machine).encode())
        return connection

    def test_both_ends_of_a_pipe_accept(self):
        ends = [self.pipe_request("n2", "SORC", "n3", "both"), self.pipe_request("n3", "SINK", "n2", "both")]
        for end in ends:
            self.assertIn("ACPT\n0 ACPT\n", read_message(end))

    def test_if_one_end_refuses_both_do(self):
        self.pool.configure("n2", "receive", self.pool.rules("NOTCOMMAND rm"))
        self.addCleanup(self.pool.restore)
        for refusing, willing in (("SORC", "SINK"), ("SINK", "SORC")):
            first = self.pipe_request("n2", refusing, "n3", refusing, "/bin/rm")
            second = self.pipe_request("n3", willing, "n2", refusing)
            self.assertIn("0 RFUS hard", read_message(first))
            self.assertRegex(read_message(second), "0 RFUS companion the pipe (to|from) n2")

    def test_a_pipe_from_the_wrong_machine_does_not_count(self):
        self.pipe_request("n1", "SORC", "n3", "wrong")
        self.assertIn("0 RFUS companion the pipe from n2", read_message(self.pipe_request("n3", "SINK", "n2", "wrong", wait=1)))

    def ask_over_tls(self, identity, version=ssl.TLSVersion.TLSv1_3):
        """What n2 sends to a peer that asks for its load, as an lbnet would."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.maximum_version = version
        context.load_verify_locations(self.pool.dir / "lb.ca.pem")
        if identity:
            context.load_cert_chain(identity / "certificate.pem", identity / "key.pem")
        query = message("LIMx", "LOCL", "n2")
        try:
            with context.wrap_socket(self.dial()) as connection:
                connection.sendall(f"OPEN 0 30 9\nLIMx userDATA 0 0 {len(query)}\n{query}".encode())
                return read_message(connection)
        except (ssl.SSLError, ConnectionError):
            return ""

    def dial(self):
        return socket.create_connection(("127.0.0.1", int((self.pool.dir / "n2" / "port").read_text())), PATIENCE)

    def test_only_the_pools_certificate_gets_an_answer(self):
        other = LoopbackPool()
        self.addCleanup(other.close)
        other.up()
        self.assertIn("\nn2 LA1:", self.ask_over_tls(self.pool.dir / "n1"))
        self.assertEqual(self.ask_over_tls(None), "")
        self.assertEqual(self.ask_over_tls(other.dir / "n1"), "")
        self.assertEqual(self.ask_over_tls(self.pool.dir / "n1", ssl.TLSVersion.TLSv1_2), "")

    def test_plain_text_gets_none(self):
        with self.dial() as connection:
            connection.sendall(message("LIMx", "LOCL", "n2").encode())
            try:
                reply = connection.recv(4096)
            except ConnectionError:
                reply = b""
        self.assertNotIn(b"FROM", reply)
