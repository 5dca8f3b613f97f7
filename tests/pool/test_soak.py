"""Many tasks. LBSH_SOAK_TASKS sets how many the soak runs; the full one is 100000."""

import collections
import os
import random
import threading
from pathlib import Path

from harness import DAEMONS, PATIENCE, PoolTest, finish, kill_and_wait, open_descriptors, wait_until

TASKS = int(os.environ.get("LBSH_SOAK_TASKS", 3000))
WORKERS = 4

# Every round prints its number, its status and its output. Its first task notes that it ran.
WORKER = r"""
i=$1
while [ $i -lt $2 ]; do
  task="echo $i >>runs; echo $i"
  case $((i % 4)) in
    0) out=$(LB_ON=any sh -c "$task") ;;
    1) out=$(LB_ON=n2 sh -c "$task" | LB_ON=n3 cat) ;;
    2) out=$(LB_ON=n3 sh -c "$task; seq 20000 >&2" 2>&1 | sed -n '1h; ${/^20000$/g; p;}') ;;
    3) out=$(echo $i | LB_ON=any sh -c 'read i; echo $i >>runs; echo $i') ;;
  esac
  status=$?
  echo $i $status $out
  [ $status = 0 ] || sleep 0.01
  i=$((i + 1))
done 2>/dev/null
"""


def resident_kb(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("RssAnon:")[2].split()[0])


class Soak(PoolTest):
    def test_a_thousand_tasks_at_once(self):
        shell = self.pool.spawn("""
            mkfifo gate; exec 3<>gate; i=0
            while [ $((i += 1)) -le 1000 ]; do
              LB_ON=n$((2 + i % 2)) sh -c 'exec <gate; echo >>started; read x; echo $0' $i 3>&- &
            done
            until [ -e go ]; do sleep 0.05; done; exec 3>&-; wait""")
        started = self.work / "started"
        wait_until(lambda: started.exists() and started.stat().st_size == 1000, "all are running", 3 * PATIENCE)
        (self.work / "go").touch()
        result = finish(shell)
        self.assertEqual((sorted(map(int, result.stdout.split())), result.stderr), (list(range(1, 1001)), ""))

    def run_rounds(self, first, count):
        """Returns how many failed."""
        share = count // WORKERS
        workers = []
        for start in range(first, first + share * WORKERS, share):
            with open(self.work / f"log{start}", "w", encoding="ascii") as log:
                workers.append((start, self.pool.start(["lbsh", "-c", WORKER, "worker", start, start + share], stdout=log)))
        rounds = []
        for start, worker in workers:
            finish(worker, PATIENCE + count / 20)
            rounds += [line.split() for line in (self.work / f"log{start}").read_text().splitlines()]
        self.assertEqual(len(rounds), share * WORKERS)
        runs = collections.Counter((self.work / "runs").read_text().split())
        self.assertEqual(max(runs.values()), 1)
        succeeded = [words for words in rounds if words[1] == "0"]
        self.assertEqual([words for words in succeeded if words[2:] != words[:1] or words[0] not in runs], [])
        return len(rounds) - len(succeeded)

    def daemons(self):
        return {(machine, daemon): self.pool.pid(machine, daemon) for machine in self.pool.machines for daemon in DAEMONS}

    def test_no_result_is_silently_wrong_while_daemons_are_killed(self):
        done = threading.Event()
        kills = []

        def kill_daemons():
            chance = random.Random(1987)
            while not done.wait(chance.uniform(0.05, 0.3)):
                kills.append(chance.choice(sorted(self.daemons())))
                kill_and_wait(self.daemons()[kills[-1]])
                self.pool.run(["lbc", "up"])

        killer = threading.Thread(target=kill_daemons)
        killer.start()
        try:
            failed = self.run_rounds(0, TASKS)
        finally:
            done.set()
            killer.join()
        print(f"{TASKS} rounds, {len(kills)} daemons killed, {failed} rounds failed aloud", flush=True)
        self.assertTrue(kills)
        self.assertLess(failed, TASKS / 2)
        self.pool.restore()
        wait_until(lambda: not self.pool.strays(), "no process is left over")

    def test_nothing_leaks(self):
        warm_up = TASKS // 3
        self.assertEqual(self.run_rounds(0, warm_up), 0)
        wait_until(lambda: not self.pool.strays(), "the pool is idle")
        before = {name: (open_descriptors(pid), resident_kb(pid)) for name, pid in self.daemons().items()}
        self.assertEqual(self.run_rounds(warm_up, TASKS), 0)
        wait_until(lambda: not self.pool.strays(), "no process is left over")
        for name, pid in self.daemons().items():
            # lbnet keeps as many connections warm as were ever in use at once.
            spare = 8 * WORKERS
            wait_until(lambda: open_descriptors(pid) <= before[name][0] + spare, f"{name} has closed its descriptors")
            if not os.environ.get("LBSH_SANITIZED"):
                self.assertLess(resident_kb(pid), before[name][1] + (8192 if name[1] == "lbnet" else 1024), name)
