"""Job control and completion with a pool on loopback."""

import subprocess

from terminal import PROGRAM, TerminalTest


class RemoteJobsTest(TerminalTest):
    def lbc(self, *words):
        subprocess.run([PROGRAM.parent / "lbc", *words], env=self.environment, check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        self.addCleanup(self.lbc, "down")
        self.lbc("up", "--local", "2")
        self.start()

    def test_jobs_says_where_and_the_keys_work_as_here(self):
        self.start_job("LB_ON=n2 sh -c 'echo started; read -r line; echo \"$line on $LB_MACHINE\"; exec sleep 100'")
        self.send("\x1a")
        self.expect("Stopped.*ready148 ")
        self.enter("jobs", r"\[1\] \+ Stopped \(on n2\) .*")
        self.send("fg\n")
        self.expect("sleep 100'\n")
        self.send("typed\n")
        self.expect("typed on n2\n")
        self.send("\x1a")
        self.expect("Stopped.*ready148 ")
        self.enter("bg; jobs", r".*Running \(on n2\) .*")
        self.enter("kill %1; wait %1", ".*", 143)

    def test_the_keys_work_through_lbruns_retries(self):
        self.start_job("lbrun --on n2 --retry 1 sh -c 'echo started; read -r line; echo \"$line on $LB_MACHINE\"; exec sleep 100'")
        self.send("\x1a")
        self.expect("Stopped.*ready148 ")
        self.send("fg\n")
        self.expect("sleep 100'\n")
        self.send("typed\n")
        self.expect("typed on n2\n")
        self.send("\x03")
        self.expect("ready130 ")

    def test_jobs_says_that_one_is_waiting(self):
        spinner = "LB_ON=any sh -c 'while :; do :; done'"
        self.enter(f"{spinner} & until jobs >list; grep -q 'on n2' list; do :; done", ".*")
        self.enter(f"{spinner} & until jobs >list; grep -q waiting list; do :; done; cat list",
                   r".*\[1\] - Running \(on n2\) .*\[2\] \+ Running \(waiting\) .*")
        self.enter("kill %1; until jobs %2 >list; grep -q 'on n2' list; do :; done; kill %2; wait %2", ".*", 143)

    def test_machine_names(self):
        self.send("LB_ON=n\t\t")
        self.expect("n1 +n2")
        self.enter("2\tprintenv LB_MACHINE", "n2\n")

    def test_a_process_substitution_is_placed_like_any_command(self):
        self.enter("cat <(LB_ON=n2 printenv LB_MACHINE); LB_ON=n2 cat <(echo piped)", "n2\npiped\n")
