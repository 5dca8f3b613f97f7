"""make with SHELL=lbsh, and lbrun as CMake's compiler launcher. LBSH_MAKE names another make to try."""

import os
import re

from harness import PoolTest

MAKE = os.environ.get("LBSH_MAKE", "make")
# Each job notes how many are running, and none ends before three have been seen together.
SLOTS = """all: $(addprefix $(NAME),1 2 3 4)
$(NAME)%:
\t@sh -c 'touch running/$@; ls running | wc -l >>seen; until grep -q 3 seen; do sleep 0.01; done; rm running/$@'
"""


class Make(PoolTest):
    def make(self, *words, **env):
        result = self.pool.run([MAKE, "-s", "SHELL=lbsh", *words], env=env)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def write_sources(self):
        for name in "abc":
            (self.work / f"{name}.c").write_text(f"int {name}(int x) {{ return x * '{name}'; }}\n")

    def test_objects_are_identical(self):
        self.write_sources()
        objects = ["a.o", "b.o", "c.o"]
        self.assertEqual(self.make("-j3", *objects, LB_ON="any", LB_TRACE="1").stderr.count("runs on n"), 3)
        moved = [(self.work / name).read_bytes() for name in objects]
        self.make("-B", "SHELL=/bin/sh", *objects)
        self.assertEqual([(self.work / name).read_bytes() for name in objects], moved)

    def test_recursive_makes_share_their_slots(self):
        (self.work / "running").mkdir()
        (self.work / "sub.mk").write_text(SLOTS)
        (self.work / "Makefile").write_text("all: x y\nx y:\n\t@$(MAKE) -f sub.mk NAME=$@\n")
        said = self.make("-j3", LB_ON="any", LB_TRACE="1").stderr
        self.assertEqual(max((self.work / "seen").read_text().split()), "3")
        self.assertEqual((said.count("it shares make's job slots"), said.count("runs on n")), (2, 8))
        self.assertNotRegex(said, "warning|jobserver")

    def test_a_make_that_is_sent_away_by_name_has_slots_of_its_own(self):
        (self.work / "running").mkdir()
        (self.work / "sub.mk").write_text(SLOTS)
        (self.work / "Makefile").write_text("all:\n\t@LB_ON=n2 $(MAKE) -f sub.mk NAME=x\n")
        self.assertEqual(self.make("-j3").stderr, "")

    def test_lbrun_launches_cmakes_compiler(self):
        (self.work / "main.cpp").write_text("int main() { return 42; }\n")
        (self.work / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.16)\nproject(p CXX)\nadd_executable(p main.cpp)\n")
        self.pool.run(["cmake", "-GNinja", "-B", "b", "-DCMAKE_CXX_COMPILER_LAUNCHER=lbrun", "-DCMAKE_CXX_COMPILER_WORKS=ON"])
        built = self.pool.run(["cmake", "--build", "b"], env={"LB_ON": "any", "LB_TRACE": "1"})
        self.assertTrue(re.search(r"lbrun: .*c\+\+.* runs on n", built.stdout), built.stdout)
        self.assertEqual(self.pool.run(["b/p"]).returncode, 42)
