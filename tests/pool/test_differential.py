"""Each script in cases/ must print, write and end the same under lbsh as under dash.

A script pins its commands with LB_ON=$B and LB_ON=$C, which dash takes for idle assignments.
"""

import re
import stat

from harness import TESTS, HostPool, PoolTest


def read_cases():
    for path in sorted((TESTS / "pool" / "cases").glob("*.cases")):
        parts = re.split(r"^### (.*)\n", path.read_text(), flags=re.MULTILINE)
        for title, script in zip(parts[1::2], parts[2::2]):
            yield re.sub(r"\W+", "_", f"test_{path.stem}_{title}"), script


def contents(folder):
    return {str(path.relative_to(folder)): (stat.filemode(path.lstat().st_mode),
                                            path.read_bytes() if path.is_file() else None)
            for path in folder.rglob("*")}


class Loopback(PoolTest):
    maxDiff = 2000

    def outcome(self, shell, script):
        folder = self.pool.new_folder()
        _, second, third = self.pool.machines
        result = self.pool.run([shell, "-c", script], cwd=folder, env={"B": second, "C": third})
        return {"stdout": result.stdout, "stderr": result.stderr, "status": result.returncode,
                "files": contents(folder)}

    def compare(self, script):
        self.assertRegex(script, r"LB_ON=\$[BC]")
        expected = self.outcome("dash", script)
        self.assertTrue(any(expected.values()), "the case shows nothing")
        self.assertEqual(self.outcome("lbsh", script), expected)

    def test_pinned_commands_really_leave(self):
        shown = self.outcome("lbsh", "LB_ON=$B printenv LB_MACHINE; LB_ON=$C printenv LB_MACHINE")
        self.assertEqual(tuple(shown["stdout"].split()), self.pool.machines[1:])


for name, text in read_cases():
    assert not hasattr(Loopback, name), f"two cases are called {name}"
    setattr(Loopback, name, lambda self, script=text: self.compare(script))


class Hosts(Loopback):
    make_pool = HostPool
