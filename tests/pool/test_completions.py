"""completions/, in the shells that they are for."""

import shutil

from harness import TESTS, PoolTest

FOLDER = TESTS.parent / "completions"
CASES = {"lbc sta": "start status", "lbc up --sl": "--slurm", "lbc --json site re": "renew revoke",
         "lbc down n": "n1 n2 n3", "lbc status --on n1 lbs": "lbsm", "lbc acct --by u": "user", "lbc check pl": "plain",
         "lbrun --on a": "any auto", "lbrun --on n": "n1 n2 n3", "lbrun --retry 1 basenam": "basename",
         "lbrun --mo": "--movable", "lbrun cat pl": "plain", "lbsh --p": "--plan --posix", "lbsh -x pl": "plain"}
BASH = 'source "$1"; COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _lbsh_complete; echo "${COMPREPLY[@]}"'
# zsh completes only on a terminal. This lists what Tab would offer.
ZSH = r"""zmodload zsh/zpty; zpty inner zsh -fi
zpty -w inner "fpath=($1 \$fpath); autoload compinit; compinit -uD"
zpty -w inner 'compadd() { local -a m; builtin compadd -O m "$@"; print -l -- $m >>offered; builtin compadd "$@" }'
zpty -w inner ': >offered; finish() { exit }; zle -N finish; bindkey ^X finish'
zpty -w -n inner "$2"$'\t\x18'; zpty -r inner >/dev/null; cat offered"""


class Completions(PoolTest):
    def check_shell(self, *argv):
        if not shutil.which(argv[0]):
            self.skipTest(f"{argv[0]} is not installed")
        (self.work / "plain").touch()
        for typed, expected in CASES.items():
            with self.subTest(typed):
                lines = self.pool.run([*argv, typed]).stdout.splitlines()
                offered = {word for line in lines for word in line.partition("\t")[0].split()}
                self.assertEqual(sorted(word for word in offered if word.startswith(typed.split()[-1])), expected.split())

    def test_bash(self):
        self.check_shell("bash", "-c", BASH, "bash", FOLDER / "bash/lbrun")

    def test_zsh(self):
        self.check_shell("zsh", "-fc", ZSH, "zsh", FOLDER / "zsh")

    def test_fish(self):
        self.check_shell("fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", FOLDER / "fish/lbsh.fish")
