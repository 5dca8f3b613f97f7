"""The files that are read at the start."""

from terminal import TerminalTest


class StartupTest(TerminalTest):
    def setUp(self):
        super().setUp()
        for name in (".profile", ".lbshrc", "env"):
            (self.home / name).write_text(f"seen=\"$seen {name}\" PS1='ready$? '\n")

    def test_a_login_shell_reads_the_profiles_first(self):
        self.start("-l")
        self.enter("echo $seen", ".profile .lbshrc\n")
        self.enter("shopt -q login_shell")

    def test_env_takes_the_place_of_lbshrc(self):
        self.environment["ENV"] = "$HOME/env"
        self.start()
        self.enter("echo $seen", "env\n")

    def test_posix_mode_reads_no_lbshrc(self):
        self.start("--posix")
        self.enter("echo ${seen-none}", "none\n")

    def test_an_error_in_one_still_gives_a_prompt(self):
        (self.home / ".lbshrc").write_text("a=1\nif then\n")
        self.start(prompt=r"\.lbshrc: line 2: syntax error.*ready2 ")
        self.enter("echo $a", "1\n")

    def test_inputrc_and_bind(self):
        (self.home / ".inputrc").write_text('$if lbsh\n"\\C-t": "echo macro"\n$endif\n')
        self.start()
        self.enter("\x14", "macro\n")
        self.enter("""bind '"\\C-t": "echo bound"'""")
        self.enter("\x14", "bound\n")

    def test_the_default_prompt(self):
        del self.environment["PS1"]
        (self.home / ".lbshrc").unlink()
        self.start(prompt=r"\w+@[-\w]+:~[$#] ")
