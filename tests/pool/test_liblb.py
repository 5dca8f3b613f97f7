"""liblb, as a C programmer meets it in an installed tree that has since been moved."""

import lzma
import shlex
import subprocess

from harness import BIN, SANITIZED, TESTS, PoolTest


class Library(PoolTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.prefix = cls.pool.root / "moved"
        cls.build("cmake", "--install", BIN.parent, "--prefix", cls.pool.root / "installed")
        (cls.pool.root / "installed").rename(cls.prefix)
        flags = cls.build("env", f"PKG_CONFIG_PATH={cls.prefix}/lib/pkgconfig", "pkg-config", "--cflags", "--libs", "liblb")
        cls.options = ["-Wall", "-Wextra", "-Werror"] + ["-fsanitize=address,undefined"] * SANITIZED
        cls.build("cc", *cls.options, "-Wno-missing-field-initializers", "-pthread", TESTS / "pool/liblb/calls.c",
                  "-o", cls.prefix / "calls", *shlex.split(flags))

    @staticmethod
    def build(*argv):
        result = subprocess.run(argv, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def run_program(self, *argv, **env):
        result = self.pool.run(argv, env={"PATH": "/usr/bin:/bin"} | env)
        return result.stdout, result.stderr, result.returncode

    def test_the_calls(self):
        for case in ("like_system", "streams", "spawning", "signals", "threads", "questions"):
            with self.subTest(case):
                self.assertEqual(self.run_program(self.prefix / "calls", case), ("", "", 0))

    def test_the_moved_programs_make_a_pool(self):
        script = "lbc up --local 2 && LB_ON=n2 lbsh -c 'printenv LB_MACHINE'; lbc down"
        self.assertEqual(self.run_program("sh", "-c", script, PATH=f"{self.prefix}/bin:/usr/bin", LB_DIR=str(self.work / "p")),
                         ("The pool is up: n1 n2\nn2\nThe pool is down.\n", "", 0))

    def test_without_a_pool(self):
        self.assertEqual(self.run_program(self.prefix / "calls", "without_pool", LB_DIR="/none"), ("", "", 0))

    def test_only_its_own_names_are_exported(self):
        names = self.build("nm", "-D", "--defined-only", "-j", self.prefix / "lib/liblb.so").split()
        self.assertEqual([name for name in names if not name.startswith(("lb_", "LIBLB_"))], [])

    def test_the_examples_build_with_find_package_and_work(self):
        self.build("cmake", "-GNinja", "-S", self.prefix / "share/doc/lbsh/examples/liblb", "-B", self.work / "b",
                   f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DCMAKE_C_FLAGS={' '.join(self.options)} -std=c99 -pedantic")
        self.build("cmake", "--build", self.work / "b")
        (self.work / "a b").write_text("text")
        self.assertRegex(self.run_program("b/compress", "a b")[0], r"^\w{64}  a b.xz\n$")
        self.assertEqual(lzma.decompress((self.work / "a b.xz").read_bytes()), b"text")
        self.assertRegex(self.run_program("b/loads")[0], r"^(n\d: .* of 1 CPUs are busy\n){3}$")
        self.assertRegex(self.run_program("b/place", "printenv", "LB_MACHINE")[0], "^n[23]\n$")
