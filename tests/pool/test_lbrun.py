"""lbrun --retry, and the pipes that lbrun inherits."""

import os
import signal
import socket

from harness import PoolTest, finish, state_of, wait_until

# The first run says which keeper it has, and waits to be lost.
ONCE = 'if mkdir first 2>/dev/null; then echo $PPID >keeper; exec sleep 1000; fi'


class Retry(PoolTest):
    def start(self, script, task):
        return self.pool.start(["sh", "-c", script], env={"TASK": task})

    def lose(self, process):
        os.kill(self.pool.read_pid("keeper"), signal.SIGKILL)
        return finish(process)

    def test_a_lost_task_runs_again_with_the_same_input_and_its_output_comes_once(self):
        lines = "".join(f"{number}\n" for number in range(1, 50001))
        (self.work / "in").write_text(lines)
        task = f'read -r a; echo "$a"; head -c 100000; {ONCE}; cat'
        for number, script in enumerate(('cat in | lbrun --on any --retry 1 sh -c "$TASK" | cat',
                                         'lbrun --on n2 --retry=2 sh -c "$TASK" <in >out; cat out')):
            with self.subTest(script):
                result = self.lose(self.start(script, task))
                self.assertEqual((result.stdout == lines, result.returncode), (True, 0), result.stderr)
                self.assertRegex(result.stderr, rf"^lbrun: sh: lost .*n\d; running it again \(1 of {number + 1}\)\n$")
                (self.work / "first").rmdir()
                (self.work / "keeper").unlink()

    def test_the_last_loss_fails_the_pipeline(self):
        result = finish(self.start('{ lbrun --on any --retry 1 sh -c "$TASK"; echo $? >status; }',
                                   "echo part; echo run >>runs; kill -KILL $PPID; exec sleep 1000"))
        self.assertEqual((result.stdout, (self.work / "status").read_text()), ("", "125\n"))
        self.assertEqual((self.work / "runs").read_text(), "run\nrun\n")

    def test_a_tasks_own_failure_is_not_repeated(self):
        for ending, status in (("exit 125", 125), ("kill -TERM $$", -signal.SIGTERM)):
            result = self.pool.run(["lbrun", "--on", "any", "--retry", "3", "sh", "-c", f"echo once; {ending}"])
            self.assertEqual((result.stdout, result.stderr, result.returncode), ("once\n", "", status))
        self.assert_fails(self.pool.run(["lbrun", "--on", "nowhere", "--retry", "3", "true"]), 126, "^[^\n]*nowhere[^\n]*\n$")

    def test_input_that_is_not_read_stays(self):
        self.check("seq 3 | { lbrun --on any --retry 1 true; lbrun --on any --retry 1 sh -c 'read a; echo got $a'; cat; }",
                   "got 1\n2\n3\n")
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.sendall(b"a\nb\n")
            self.check("lbrun --on any --retry 1 sh -c 'read a; echo $a'", "a\n", stdin=theirs)
            self.assertEqual(theirs.recv(9), b"b\n")

    def test_the_late_output_of_children_arrives(self):
        self.check("mkfifo go; { lbrun --on any --retry 1 sh -c '{ read a <go; echo late; } & echo early'; echo >go; } | cat",
                   "early\nlate\n")

    def test_signals_reach_the_task(self):
        for number in (signal.SIGTERM, signal.SIGKILL):
            process = self.pool.start(["lbrun", "--on", "any", "--retry", "1", "sh", "-c", f"echo $$ >{number}; exec sleep 1000"])
            task = self.pool.read_pid(f"{number}")
            process.send_signal(number)
            self.assertEqual(finish(process).returncode, -number)
            wait_until(lambda: not state_of(task), "the task has ended")

    def test_bad_counts(self):
        for count in ("-1", "x", "", "1001"):
            self.assert_fails(self.pool.run(["lbrun", "--retry", count, "true"]), 2, "--retry takes a number from 0 to 1000")


class SharedPipe(PoolTest):
    def test_long_streams_keep_their_lines_whole(self):
        writers = " ".join(f"lbrun --on any sh -c 'yes {letter * 999} | head -n 8000 | dd obs=1000 status=none' &" for letter in "abc")
        self.check(f"{{ {writers} wait; }} | cut -c 1,999- | sort | uniq -c", "   8000 aa\n   8000 bb\n   8000 cc\n")

    def test_a_long_stream_without_lines_arrives_and_its_reader_may_leave(self):
        self.check("lbrun --on any head -c 9000000 /dev/zero | wc -c", "9000000\n")
        self.check("{ lbrun --on any cat /dev/zero; echo $? >status; } | head -c 5000000 | wc -c; cat status", "5000000\n141\n")
