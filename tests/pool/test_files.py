"""A command moves only where it will find the very same files."""

import re
import shutil
import socket
import tempfile

from harness import HostPool, PoolTest


class Loopback(PoolTest):
    def test_ordinary_files_and_harmless_devices_pass(self):
        self.assert_moves("LB_ON=local touch file; cat file /dev/null /dev/stdin /dev/fd/0 /etc/passwd >/dev/null")

    def test_what_belongs_to_one_kernel_stays(self):
        self.check("mkfifo pipe; ln -s /proc/uptime link", "")
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(self.work / "socket"))
        for word in ("pipe", "socket", "link", "/proc/self/status", "/sys", "/dev/tty", "/dev/no-such", "--file=pipe",
                     "-fpipe", "-xf/proc/uptime", "'cat /proc/uptime'", "-Wl,-T,pipe"):
            with self.subTest(word):
                self.assert_stays(f"/bin/true {word}", "belongs to this machine's kernel")

    def test_so_do_options_that_ask_about_the_machine(self):
        self.assert_stays("c++ -march=native --version", "depends on the machine")
        self.assert_stays("XZ_OPT=-M90% xz >/dev/null", "depends on the machine")

    def test_and_what_brings_in_more_than_can_be_checked(self):
        (self.work / "my.specs").touch()
        self.assert_stays("cc -specs=my.specs --version", "cannot be checked")
        self.assert_stays("LD_PRELOAD=libm.so.6 /bin/true", "LD_PRELOAD is set")

    def test_and_a_lock_on_a_descriptor(self):
        self.check("exec 9>lock; LB_ON=any flock 9; flock -n lock true || echo held", "held\n")

    def test_and_an_output_file_that_is_opened_anew(self):
        for name, number in (("/dev/stdout", 1), ("/dev/fd/3", 3)):
            self.check(f"echo old >out; echo new | LB_ON=any sort -o {name} {number}>>out; cat out", "new\n")

    def test_and_a_source_that_cannot_be_read_beforehand(self):
        self.assert_stays("cc -E -x c - >/dev/null", "its source cannot be read")

    def test_lbrun_finds_the_program_that_exec_would(self):
        (self.work / "seq").write_text("#!/bin/sh\necho own\n")
        (self.work / "seq").chmod(0o755)
        self.check("PATH=:$PATH lbrun --on any seq 1", "own\n")

    def test_and_names_that_come_from_the_input(self):
        self.assert_stays("sort --files0-from=- 2>/dev/null || :", "reads file names from its input")

    def test_and_descriptors_that_cannot_be_carried_exactly(self):
        self.assert_stays("LB_ON=local mkfifo pipe; seq 1 3<>pipe", "descriptor 3")
        self.assert_stays("exec 4<>file; seq 1", "descriptor 4")

    def test_and_a_command_that_names_its_own_output(self):
        self.assert_stays("echo text >log; cat log >>log || :", "is also its output")
        self.assert_stays("cat log >>log | :", "is also its output")
        self.assert_stays("ulimit -f 100; cat <log >>log || :", "is also its output")

    def test_a_redirection_may_use_any_number(self):
        numbers = [*range(3, 40), *range(731, 740)]
        redirections = " ".join(f"{number}</dev/null" for number in numbers)
        result = self.pool.sh(f"LB_TRACE=1; LB_ON=n2 ls /proc/self/fd {redirections} | LB_ON=n3 wc -l")
        self.assertEqual((result.stdout, result.stderr.count("runs on")), (f"{len(numbers) + 4}\n", 2))

    def test_a_socket_as_input_is_consumed_only_as_far_as_it_is_read(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.sendall(b"one\ntwo\n")
            self.check("LB_ON=n2 sh -c 'read x; echo $x'; read x; echo $x", "one\ntwo\n", stdin=theirs)

    def test_a_removed_directory(self):
        enter = "LB_ON=local mkdir gone; cd gone; LB_ON=local rmdir ../gone;"
        self.assert_stays(f"{enter} seq 1", "its directory has no name")
        self.assert_fails(self.pool.sh(f"{enter} LB_ON=n2 seq 1"), 126, "is not shared")


class OneKernel(PoolTest):
    """The receiver, b, has its own `private` folder, with a file of the same name and contents."""

    @staticmethod
    def make_pool():
        return HostPool(("a", "b"))

    def setUp(self):
        super().setUp()
        self.private = self.pool.new_folder()
        self.mount("b", "-t", "tmpfs", "tmpfs", self.private)
        for host in "ab":
            self.pool.testbed("run", host, "sh", "-c", f"echo text >{self.private}/file; cp /bin/true {self.private}")

    def mount(self, host, *words):
        self.pool.testbed("run", host, "mount", *words)
        self.addCleanup(self.pool.testbed, "run", host, "umount", "--lazy", words[-1])

    def replace(self, path, extra=b""):
        """Gives b a copy of a system file."""
        copy = self.pool.new_folder() / "copy"
        shutil.copy(path, copy)
        with copy.open("ab") as file:
            file.write(extra)
        self.mount("b", "--bind", copy, path)

    def test_shared_files_pass_and_nothing_is_left_in_them(self):
        (self.work / "file").write_text("b\na\n")
        self.assert_moves("sort -o new file")
        self.assertEqual({path.name: path.read_text() for path in self.work.iterdir()}, {"file": "b\na\n", "new": "a\nb\n"})

    def test_an_unshared_directory(self):
        self.assert_stays("seq 1", "the directory .* is not shared", cwd=self.private)
        self.assert_fails(self.pool.sh("LB_ON=b seq 1", cwd=self.private), 126, "cannot run on b: the directory .* not shared")

    def test_unshared_paths_however_they_are_named(self):
        private = self.private
        (self.work / "link").symlink_to(private / "file")
        (self.work / "dangling").symlink_to(private / "new")
        (self.work / "folder").symlink_to(private)
        (self.work / "list").write_text(f"-O2 -I{private}\n")
        (self.work / "nested").write_text("@list\n")
        (self.work / "zeros").write_text(f"link\0{private}/file\0")
        for words in (f"{private}/file", f"../{private.name}/file", f"{private}/new/deeper", "link", "dangling",
                      "folder/new", f"-o{private}/new", f"--output={private}/new", f"-isystem{private}", "-Ifolder",
                      f"-Wl,-rpath,{private}", f"if={private}/file", "@list", "@nested", "--files0-from=zeros"):
            with self.subTest(words):
                self.assert_stays(f"/bin/true {words}", "is not shared")

    def test_a_list_of_checksums(self):
        self.assert_stays(f"LB_ON=local md5sum {self.private}/file >sums; md5sum -c sums", "is not shared")

    def test_names_with_blanks_in_lists(self):
        (self.private / "folder").mkdir()
        (self.work / "a b").symlink_to(self.private)
        self.assert_stays("LB_ON=local md5sum --tag 'a b/file' >sums; md5sum -c sums", "is not shared")
        self.assert_stays("echo '\"-Ia b/folder\"' >list; cc --version @list", "is not shared")

    def test_headers_that_the_command_does_not_name(self):
        (self.private / "file").write_text("int here;\n")
        (self.work / "include").mkdir()
        (self.work / "include" / "link.h").symlink_to(self.private / "file")
        (self.work / "include" / "deep.h").write_text(f'#include "../../{self.private.name}/file"\n')
        for source in (f'#include "{self.private}/file"', "#include <link.h>", "#include <deep.h>",
                       "#define NAME <link.h>\n#include NAME"):
            with self.subTest(source):
                (self.work / "main.c").write_text(source)
                self.check("LB_ON=any cc -E -P -Iinclude main.c", "int here;\n")
        (self.work / "include" / "shared.h").touch()
        self.assert_moves("echo '#include <shared.h>' >main.c; cc -c -Iinclude main.c")

    def test_nor_does_it_name_the_files_behind_a_library(self):
        (self.work / "main.c").write_text("int main() {}\n")
        self.check(f"LB_ON=local; cc -c main.c -o {self.private}/main.o; ar rcT libthin.a {self.private}/main.o;"
                   f"ar rc {self.private}/lib.a {self.private}/main.o; ln -s {self.private}/lib.a liblink.a", "")
        for words in ("libthin.a", "-L. -llink", "-L . -Wl,-l:liblink.a"):
            with self.subTest(words):
                self.assert_stays(f"cc {words}", "is not shared")

    def test_nor_the_libraries_that_a_library_needs(self):
        self.check(f"""LB_ON=local; echo 'int b() {{ return 0; }}' >b.c; echo 'int b(); int a() {{ return b(); }}' >a.c
                       echo 'int a(); int main() {{ return a(); }}' >main.c; cc -shared -fPIC b.c -o {self.private}/libb.so
                       cc -shared -fPIC a.c -o liba.so -L{self.private} -lb -Wl,-rpath,{self.private}
                       cc -shared -fPIC a.c b.c -o libwhole.so""", "")
        self.assert_stays("cc main.c -L. -la", "libb.so' is not shared")
        self.assert_moves("cc main.c -L. -lwhole")

    def test_links_at_names_that_are_only_implied(self):
        (self.work / "main.c").write_text("int main() {}\n")
        self.check(f"LB_ON=local; ln -s {self.private}/out main.o; gzip <main.c >{self.private}/x; ln -s {self.private}/x x.gz", "")
        for command in ("cc -c main.c", "zcat x"):
            self.assert_stays(command, "is not shared")

    def test_an_unpacked_file_has_its_holes(self):
        self.check("LB_ON=local; truncate -s 8M image; xz -0 image", "")
        for script, output in (("xz -dc image.xz >$out", "out"), ("xz -dc image.xz >$out", f"{self.private}/out"),
                               ("{ xz -dc image.xz; } >$out", "out"), ("cat image.xz | xz -d >$out", f"{self.private}/out")):
            with self.subTest(script):
                self.check(f"out={output}; LB_ON=any; {script}", "")
                status = (self.work / output).stat()
                self.assertEqual((status.st_size, status.st_blocks < 100), (8 << 20, True))
        self.assert_moves("{ xz -dk image.xz; } >log")

    def test_the_same_files_with_other_rights(self):
        (self.work / "file").write_text("text\n")
        shutil.copy("/bin/true", self.work)
        self.mount("b", "--bind", "-o", "noexec", self.work, self.work)
        self.assert_stays("./true", "other rights")
        self.assert_moves("gzip -k file")
        self.mount("b", "--bind", "-o", "ro", self.work, self.work)
        self.assert_stays("xz file", "other rights")

    def test_another_group(self):
        self.check("setpriv --regid 4321 --keep-groups lbrun --on any touch made; stat -c %g made", "4321\n")

    def test_unshared_paths_in_the_environment(self):
        for name in ("TMPDIR", "CPATH", "LD_LIBRARY_PATH", "PATH"):
            with self.subTest(name):
                self.assert_stays(f"{name}={self.private} /bin/true", "is not shared")

    def test_an_unshared_home_matters_unless_the_program_is_known_to_do_without(self):
        self.assert_stays(f"HOME={self.private} seq 1", "is not shared")
        self.assert_moves(f"HOME={self.private} sort")

    def test_a_keeper_notices_a_mount_between_two_tasks(self):
        (self.work / "sub").mkdir()
        mount = f"LB_ON=b mount -t tmpfs tmpfs {self.work}/sub"
        self.addCleanup(self.pool.testbed, "run", "b", "umount", "--lazy", self.work / "sub")
        self.assert_stays(f"/bin/true; /bin/true; {mount}; seq 1", "sub' is not shared")

    def test_an_unshared_program(self):
        self.assert_stays(f"{self.private}/true", "is not shared")

    def test_an_unshared_mount_beneath_the_directory_on_either_side(self):
        for host in "ab":
            with self.subTest(host):
                folder = self.pool.new_folder()
                (folder / "sub dir").mkdir()
                self.mount(host, "-t", "tmpfs", "tmpfs", folder / "sub dir")
                self.assert_stays("seq 1", "sub dir' is not shared", cwd=folder)

    def test_a_pinned_command_is_the_users_own_affair(self):
        self.check(f"LB_ON=b cat {self.private}/file", "text\n")

    def test_outputs_to_unshared_files_are_relayed(self):
        self.assert_moves(f"seq 2 >{self.private}/out")
        self.assert_moves(f"seq 3 >>{self.private}/out 2>&1")
        self.assertEqual((self.private / "out").read_text(), "1\n2\n1\n2\n3\n")

    def test_a_full_disk_behind_the_relay_fails_the_command(self):
        self.mount("a", "-t", "tmpfs", "-o", "size=4k", "tmpfs", self.private)
        self.assert_fails(self.pool.sh(f"LB_ON=b seq 5000 >{self.private}/out"), 1, "write error: No space left")

    def test_input_from_an_unshared_file_stays_unless_pinned(self):
        (self.private / "file").write_text("one\ntwo\n")
        self.assert_stays(f"gzip <{self.private}/file >/dev/null", "its input .* is not shared")
        self.assertRegex(self.trace(f"LB_ON=any; {{ gzip | cat; }} <{self.private}/file >/dev/null"), "gzip: runs locally")
        self.check(f"{{ LB_ON=b sh -c 'read x; echo $x'; cat; }} <{self.private}/file", "one\ntwo\n")

    def test_a_copy_of_a_system_program_passes_if_it_is_the_same(self):
        self.replace("/usr/bin/seq")
        self.assert_moves("seq 1")
        self.replace("/usr/bin/seq", b"\0")
        self.assert_stays("seq 1", "seq' differs")

    def test_and_if_its_libraries_are(self):
        listing = self.pool.run(["ldd", shutil.which("xz")]).stdout
        library = re.search(r"/\S*liblzma\S*", listing)[0]
        self.replace(library)
        self.assert_moves("xz >/dev/null")
        self.replace(library, b"\0")
        self.assert_stays("xz >/dev/null", "liblzma.* differs")

    def test_gzip_stores_the_time_that_a_copy_does_not_have(self):
        self.replace("/etc/group")
        self.check("gzip -c /etc/group >here; LB_ON=any gzip -c /etc/group | cmp - here", "", env={"LB_ON": "local"})

    def test_a_copy_of_a_system_file_passes_unless_it_may_be_written(self):
        self.replace("/etc/group")
        self.assert_moves("md5sum /etc/group")
        self.assert_stays("/bin/true /etc/group", "group' is not shared")
        self.replace("/etc/group", b"extra:x:4321:\n")
        self.assert_stays("md5sum /etc/group", "group' differs")

    def test_another_release(self):
        self.replace("/etc/os-release", b"VERSION_ID=0\n")
        self.assert_stays("seq 1", "its system is .*VERSION_ID=0")

    def test_a_missing_locale(self):
        self.assert_moves("LANG=C.UTF-8 seq 1")
        self.mount("b", "-t", "tmpfs", "tmpfs", "/usr/lib/locale")
        self.assert_stays("LANG=C.utf8 seq 1", "without the locale")

    def test_a_compiler_needs_the_same_headers_and_tools(self):
        (self.work / "main.c").write_text("#include <stdio.h>\nint main() { puts(\"built\"); }\n")
        self.assert_moves("cc main.c")
        self.check("./a.out", "built\n")
        self.replace("/usr/bin/as", b"\0")
        self.assert_stays("cc -c main.c", "as' differs")

    def test_a_folder_of_system_headers_is_compared_by_its_contents(self):
        self.replace("/usr/include/linux/limits.h")
        self.assert_moves("cc -I/usr/include/linux --version")


class TwoKernels(OneKernel):
    """As between real machines, where device numbers prove nothing."""

    @staticmethod
    def make_pool():
        pool = OneKernel.make_pool()
        (pool.root / "boot_id").write_text("another\n")
        pool.testbed("run", "b", "mount", "--bind", pool.root / "boot_id", "/proc/sys/kernel/random/boot_id")
        return pool

    def test_a_cloned_disk_is_not_the_same_disk(self):
        self.mount("a", "-t", "tmpfs", "tmpfs", self.private)
        inodes = {self.pool.testbed("run", host, "stat", "-c", "%i", self.private) for host in "ab"}
        self.assertEqual(len(inodes), 1)
        self.assert_stays("seq 1", "the directory .* is not shared", cwd=self.private)

    def test_a_probe_leaves_no_trace(self):
        folder = self.pool.root / "elsewhere"
        folder.symlink_to(self.enterContext(tempfile.TemporaryDirectory(dir="/dev/shm")))
        before = folder.stat().st_mtime_ns
        self.check("LB_ON=b ls -A", "", cwd=folder)
        self.assertEqual(folder.stat().st_mtime_ns, before)
