"""The Tab key."""

from terminal import TerminalTest


class CompletionTest(TerminalTest):
    def setUp(self):
        super().setUp()
        (self.home / "some dir").mkdir()
        for name in ("some dir/it's $5 (new).txt", "something", "plain.c"):
            (self.home / name).write_text(name + "\n")
        self.start()

    def test_paths_in_each_style_of_quoting(self):
        for typed in (r"cat some\ " + "\t\t", "cat 'some \t\t", 'cat "some \t\t', "cat ~/some\\ \t\t", "cat $HOME/some\\ d\ti\t", "cat <some\\ \t\t"):
            with self.subTest(typed):
                self.enter(typed, r"some dir/it's \$5 \(new\).txt" + "\n")
        self.enter("echo --file=pl\t", "--file=plain.c\n")

    def test_a_path_goes_on_after_a_closed_quote_or_a_variable(self):
        (self.home / "some dir" / "deep").mkdir()
        (self.home / "some dir" / "deep" / "leaf").write_text("found\n")
        for typed in ("cat 'some dir'/d\t\t", 'cat "$HOME"/some\\ d\td\t\t', "cat ${HOME}/some\\ d\td\t\t"):
            with self.subTest(typed):
                self.enter(typed, "found\n")
        self.enter("echo `echo a` pla\t", "a plain.c\n")

    def test_an_exclamation_mark_is_quoted_against_the_history(self):
        (self.home / "e!f").touch()
        self.enter('echo "e\t', "e!f\n")

    def test_settings_that_people_bring_from_bash(self):
        self.enter("bind 'set completion-ignore-case on'; bind Space:magic-space")
        self.enter("echo a PLA\t", "a plain.c\n")

    def test_cd_offers_only_directories(self):
        self.enter("cd so\t; pwd", ".*/some dir\n")

    def test_commands(self):
        self.enter("my_function() { echo called; }; alias my_alias='echo aliased'")
        self.enter("my_f\t; true && v=1 my_a\t; basenam\ta/b", "called\naliased\nb\n")

    def test_variables_users_and_jobs(self):
        self.enter("long_name=value; sleep 100 &", ".*")
        self.enter('echo $long_n\t "x${long_n\t', "value xvalue\n")
        self.enter("echo ~roo\t", "/root/\n")
        self.enter("kill %sl\t; wait %1 2>/dev/null", ".*", 143)

    def test_the_words_of_lbc(self):
        self.enter("lbc stat\t--js\t\x01echo ", "lbc status --json\n")
        self.enter("lbc site cr\t--po\t\x01echo ", "lbc site create --port\n")
        self.enter("lbrun --on=an\t--ret\t1 basenam\tpl\t\x01echo ", "lbrun --on=any --retry 1 basename plain.c\n")

    def test_a_users_own(self):
        self.enter("tool() { echo \"$@\"; }; complete -W 'start stop' tool")
        self.enter("tool sta\tsto\t", "start stop\n")
        self.enter('_tool() { COMPREPLY=("$COMP_CWORD-${COMP_WORDS[1]}-$2"); }; complete -F _tool tool')
        self.enter("tool a 2\t", "a 2-a-2\n")
