"""The history: its file, searching it, and the ! forms."""

import os
import signal

from terminal import TerminalTest

HEADER = "#lbsh history 1\n"


class HistoryTest(TerminalTest):
    def setUp(self):
        super().setUp()
        self.file = self.home / ".lbsh_history"

    def test_shells_share_a_private_file_that_survives_a_crash(self):
        first = self.start()
        self.enter("umask 0; echo one", "one\n")
        self.start()
        self.send("for i in a\ndo echo $i$i; done\n")
        self.expect("aa\nready0 ")
        self.switch_to(first)
        self.enter(" echo secret", "secret\n")
        self.enter("echo three", "three\n")
        self.enter("echo three", "three\n")
        os.kill(self.pid, signal.SIGKILL)
        self.assertEqual(self.file.read_text(), HEADER + "umask 0; echo one\nfor i in a\n\tdo echo $i$i; done\necho three\n")
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o600)
        self.start()
        self.enter("\x1b[A\x1b[A", "aa\n")
        self.enter("\x12umask", "one\n")

    def test_format_1_opens_whole_and_a_cut_record_harms_no_other(self):
        self.file.write_text(HEADER + "echo a\ncat <<E\n\t\ttab\n\tE\necho cut sho")
        self.start()
        self.enter("history", "    1  echo a\n    2  cat <<E\n\ttab\nE\n    3  history\n")
        self.assertTrue(self.file.read_text().endswith("echo cut sho\nhistory\n"))

    def test_only_a_file_of_its_own_is_trimmed(self):
        lines = "".join(f"echo {n}\n" for n in range(100))
        self.environment["HISTFILESIZE"] = "2"
        for before, after in ((lines, lines), (HEADER + lines, HEADER + "echo 98\necho 99\n")):
            self.file.write_text(before)
            self.start()
            self.enter(" :")
            self.assertEqual(self.file.read_text(), after)

    def test_deleting_an_entry_removes_it_from_the_file(self):
        self.start()
        self.enter("password=1")
        self.enter("history -d 1")
        self.assertEqual(self.file.read_text(), HEADER + "history -d 1\n")

    def test_each_way_of_keeping_a_command_out_of_the_file(self):
        for setting in ("HISTIGNORE='ls:*[[:digit:]]'", "HISTSIZE=0", "set +o history"):
            self.start()
            self.enter(setting)
            self.enter("password=1")
        self.assertNotIn("password", self.file.read_text())

    def test_a_smaller_size_keeps_the_numbers(self):
        self.start()
        for line in (": 1", ": 2", ": 3", ": 4", "HISTSIZE=2"):
            self.enter(line)
        self.enter("history 1", " +6 +history 1\n")

    def test_writing_a_cleared_history_empties_the_file(self):
        self.start()
        self.enter("password=1")
        self.enter("history -w; history -c; history -r; history -w; history -w copy")
        self.assertIn("password", self.file.read_text())
        self.enter("history -cw")
        self.assertEqual(self.file.read_text(), HEADER)
        self.enter("history -r copy; history | grep -c ^.*pass", "2\n")

    def test_each_command_is_appended_to_another_file_once(self):
        self.start()
        self.enter("history -a log")
        self.enter("history -a ./log")
        self.assertEqual((self.home / "log").read_text(), "history -a log\nhistory -a ./log\n")

    def test_a_line_goes_to_the_text_editor(self):
        self.environment["VISUAL"] = "sed -i s/old/new/"
        self.start()
        self.send("echo $((6 * 7))old\x18\x05")
        self.expect("42new\nready0 ")
        self.enter("set -o vi")
        self.send("echo $((6 * 8))old\x1bv")
        self.expect("48new\nready0 ")
        self.assertNotIn("old", self.file.read_text())

    def test_a_mark_in_a_pasted_here_document_is_text(self):
        self.start()
        self.enter("\x1b[200~rev <<E\nb!a!!\nE\x1b[201~", "!!a!b\n")

    def test_expansion(self):
        self.start()
        self.enter("echo a b", "a b\n")
        self.enter("!! c", "echo a b c\na b c\n")
        self.enter("echo !$ !1:1", "echo c a\nc a\n")
        self.enter("^c a^d", "echo d\nd\n")
        self.enter("v=w w=x; echo '!!' \"hi!\" ${!v} [!a] $! !=", r"!! hi! x \[!a\] !=" + "\n")
        self.enter("""echo "$(echo 'a!b')" ok""", "a!b ok\n")
        self.enter("!!:s/ok/no/:p", "echo [^\n]* no\n")
        self.enter("!!", "echo [^\n]*\na!b no\n")
        self.enter("echo ran; !nonesuch", "[^\n]*event not found\n", 1)
