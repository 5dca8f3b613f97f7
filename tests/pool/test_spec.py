"""The language's own cases, with every external command on another machine."""

import sys

from harness import BIN, PATIENCE, TESTS, PoolTest


class Spec(PoolTest):
    def test_every_case_passes_with_lb_on_exported(self):
        result = self.pool.run([sys.executable, TESTS / "spec" / "run.py", BIN / "lbsh", "--keep-env", "LB_ON", "LB_DIR"],
                               env={"LB_ON": "n2"}, patience=10 * PATIENCE)
        self.assertRegex(result.stdout, r"^[1-9]\d* passed, 0 failed", result.stderr)
