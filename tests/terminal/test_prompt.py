"""Editing, errors, signals and job control at the prompt."""

import os
import signal
import time

from terminal import TerminalTest


class PromptTest(TerminalTest):
    def setUp(self):
        super().setUp()
        self.start()

    def test_editing_and_recall(self):
        self.enter("cho é€\x7fx\x01e", "éx\n")
        self.enter("\x1b[A!", "éx!\n")
        self.enter("set -o vi")
        self.enter("echo abc\x1bhx", "ac\n")

    def test_ctrl_d_that_ends_nothing_leaves_no_trace(self):
        self.enter("set -o ignoreeof")
        self.send("\x04")
        self.expect("to leave the shell.\nready0 ")
        self.send("echo a\r")
        self.expect("echo a\na\nready0 ")

    def test_ctrl_c_keeps_the_lines_of_an_unfinished_command(self):
        self.send("for i in 1 2; do echo $i\r")
        self.expect("\n> ")
        self.send("\x03")
        self.expect("ready130 ")
        self.enter("\x1b[A; done", "1\n2\n")

    def test_ctrl_c_ends_an_endless_expansion(self):
        for number in range(20):
            (self.home / f"link{number}").symlink_to(".")
        self.send(": >started; : */*/*/*/*/*/*/*/*/none\r")
        self.await_files("started")
        self.send("\x03")
        self.expect("ready130 ")

    def test_a_command_of_several_lines_is_one_entry(self):
        self.send("for i in 1 2\n")
        self.expect("> ")
        self.enter("do echo n$i; done", "n1\nn2\n")
        self.enter("\x1b[A", "n1\nn2\n")

    def test_errors_do_not_end_the_shell(self):
        self.enter("fi", ".*expected a command, but found 'fi'\n", 2)
        self.enter(": ${u?gone}; echo never", "[^\n]*u: gone\n", 1)
        self.enter("exec no-such-program", ".*not found\n", 127)
        self.enter("kill $$; kill -QUIT $$; kill -TSTP $$")

    def test_ctrl_c_drops_what_is_being_typed(self):
        self.send("if true\n")
        self.expect("> ")
        self.send("then echo never")
        self.expect("never")
        self.send("\x03")
        self.expect(r"\^C\nready130 ")
        self.enter("echo next", "next\n")

    def test_ctrl_c_ends_the_whole_line(self):
        for command in ("while :; do :; done", "read v", "v=$(while :; do :; done)", "mkfifo p; : <p"):
            with self.subTest(command):
                self.start_job(f"(echo started; {command}); echo never")
                self.send("\x03")
                self.expect(r"\^C\nready130 ")
        for command in ("while :; do :; done", "read v", "wait"):
            with self.subTest("in the shell itself: " + command):
                self.start_job(f"sleep 100 & echo; echo started; {command}; echo never")
                self.send("\x03")
                self.expect(r"\^C\nready130 ")
                self.enter("kill $!; wait", ".*")

    def test_stop_and_resume(self):
        self.start_job("(echo started; exec cat) | cat")
        self.send("\x1a")
        self.expect(r"\[1\] \+ Stopped +\( echo started; exec cat \) \| cat\nready148 ")
        self.enter("exit", "There are stopped jobs.\n", 148)
        self.send("fg\n")
        self.expect(r"\| cat\n")
        self.send("typed\n")
        self.expect("typed\ntyped\n")
        self.send("\x04")
        self.expect("ready0 ")

    def test_a_background_job_that_reads_is_stopped_and_reported(self):
        self.enter("set -b")
        self.send("cat &\n")
        self.expect(r"\[1\] \+ Stopped \(SIGTTIN\) +cat\n")
        self.send("kill %1\n")
        self.expect("Terminated +cat\n")

    def test_the_modes_of_a_killed_job_are_undone(self):
        self.enter("before=$(stty -g)")
        self.enter("sh -c 'stty raw -echo; kill -KILL $$'", "Killed\n", 137)
        self.enter('[ "$(stty -g)" = "$before" ]')

    def test_end_of_input(self):
        self.enter("set -o ignoreeof")
        self.send("\x04")
        self.expect('Use "exit".*ready0 ')
        self.enter("set +o ignoreeof; (exit 3)", status=3)
        self.send("\x04")
        self.assertEqual(self.exit_status(), 3)

    def test_hang_up(self):
        os.kill(self.pid, signal.SIGHUP)
        self.assertEqual(self.exit_status(), -signal.SIGHUP)

    def test_hang_up_reaches_the_jobs_that_are_not_disowned(self):
        self.enter("mkfifo gate; exec 3<>gate", "")
        job = "(trap 'echo >{0}.hup; exit' HUP; echo >{0}.ready; read -r _ <&3; echo >{0}.ended) &"
        self.enter(job.format("kept") + job.format("disowned") + " disown", ".*")
        self.await_files("kept.ready", "disowned.ready")
        os.kill(self.pid, signal.SIGHUP)
        self.await_files("kept.hup")
        (self.home / "gate").write_text("\n")
        self.await_files("disowned.ended")

    def test_a_paste_waits_for_enter(self):
        self.send("\x1b[200~echo one >pasted\necho two\n\x1b[201~")
        self.expect("echo two")
        self.assertFalse((self.home / "pasted").exists())
        self.send("\n")
        self.expect("\ntwo\nready0 ")
        self.await_files("pasted")

    def test_ctrl_c_in_a_substitution_drops_its_command(self):
        for words in ("$(echo started >&2; sleep 100)", "$(echo started >&2; for i in 1 2; do v=$(sleep 100); done)"):
            self.start_job(f"touch ran {words}")
            self.send("\x03")
            self.expect("ready130 ")
            self.assertFalse((self.home / "ran").exists())

    def test_ctrl_c_just_before_a_substitution_starts_is_not_lost(self):
        self.start_job("echo started; : {1..900000} $(sleep 100)")
        time.sleep(0.01)
        self.send("\x03")
        self.expect("ready130 ")

    def test_ctrl_z_leaves_a_loop_and_the_number_resumes_the_job(self):
        self.start_job("for i in 1 2; do sh -c 'echo started; exec cat'; done")
        self.send("\x1a")
        self.expect("ready148 ")
        self.send("%1\n")
        self.expect("%1\n.*exec cat'\n")
        self.send("\x04")
        self.expect("ready0 ")

    def test_a_trap_runs_while_a_line_is_being_typed(self):
        self.enter("trap 'echo caught' USR1")
        self.send("echo ke")
        self.expect("echo ke")
        os.kill(self.pid, signal.SIGUSR1)
        self.expect("caught\nready0 echo ke")
        self.enter("pt", "kept\n")

    def test_a_script_reads_with_the_editor(self):
        self.send("lbsh -c 'read -e -i abc -p word: v; echo \"<$v>\"'\n")
        self.expect("\nword:abc")
        self.enter("\x01x", "<xabc>\n")

    def test_a_script_that_is_killed_reading_a_secret_restores_the_echo(self):
        self.send("set +m; lbsh -c 'read -sp word: v'\n")
        self.expect("\nword:")
        self.send("\x03")
        self.expect("ready130 ")
        self.enter("stty | grep -cw -- -echo", "0\n", 1)

    def test_resizing(self):
        self.resize(30, 101)
        self.enter("echo $LINES $COLUMNS", "30 101\n")

    def test_reading_a_secret_and_a_single_key(self):
        self.send("read -sp word: a; read -n 1 -p key: b; echo; echo $a/$b\n")
        self.expect("\nword:")
        self.send("hidden\n")
        self.expect("^key:")
        self.send("y")
        self.expect("^y\nhidden/y\n")

    def test_prompt_escapes_and_command(self):
        self.enter("mkdir '$(echo>ran)'; PROMPT_COMMAND='n=$((n + 1))'; PS1='\\[\\e[1m\\]\\w \\W \\j $n $(echo x)\\n'$PS1", "~ ~ 0 1 x\n")
        self.enter("cd ./*; false", r"~/\$\(echo>ran\) \$\(echo>ran\) 0 2 x\n", 1)
        self.assertEqual(list(self.home.glob("**/ran")), [])
