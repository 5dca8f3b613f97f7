#include <catch2/catch.hpp>

#include <cstdlib>
#include <filesystem>

#include "base/paths.hpp"
#include "base/words.hpp"
#include "remote/files/digest.hpp"
#include "remote/files/includes.hpp"
#include "remote/files/libraries.hpp"
#include "remote/files/lists.hpp"
#include "remote/files/named_paths.hpp"
#include "remote/files/programs.hpp"
#include "remote/files/system.hpp"
#include "remote/files/witness.hpp"

using namespace lb;
using namespace lb::remote;
using Catch::VectorContains;
using Words = std::vector<std::string>;

namespace {

struct Scratch {
  Scratch() {
    REQUIRE(::mkdtemp(root.data()) != nullptr);
    std::filesystem::create_directories(root + "/tree/sub");
  }
  ~Scratch() { std::filesystem::remove_all(root); }

  std::string root = std::filesystem::temp_directory_path() / "lbsh-test-XXXXXX";
};

}  // namespace

TEST_CASE("paths are found wherever they hide in a word") {
  for (const char* word : {"/usr/x", "-I/usr/x", "-isystem/usr/x", "--to=/usr/x", "-Wl,-L/usr/x,-s",
                           "a:/usr/x", "@/usr/x", "cat </usr/x"}) {
    CHECK_THAT(paths_in_word(word), VectorContains(std::string("/usr/x")));
  }
  CHECK_THAT(paths_in_word("--to=/usr/a b"), VectorContains(std::string("/usr/a b")));
  CHECK(paths_in_word("-t/") == Words{"-t/"});
}

TEST_CASE("and in search paths") {
  const Words environment = {"PATH=/usr/bin:/home/bin", "MANPATH=/m", "CPATH=a::/usr/b", "HOME=/h",
                             "PATH"};
  CHECK(paths_in_environment(environment) == Words{"/home/bin", "a", "/usr/b"});
}

TEST_CASE("compilers are known under their longer names") {
  CHECK(is_compiler("/usr/bin/x86_64-linux-gnu-g++-12"));
  CHECK(is_compiler("clang-16.0"));
  CHECK_FALSE(is_compiler("clang-format"));
}

TEST_CASE("some words tie a command to its machine") {
  for (const Words& argv : std::vector<Words>{{"cc", "-O2", "-mtune=native"},
                                              {"cc", "-Wa,-march=native"},
                                              {"xz", "-M", "50%"},
                                              {"sort", "--comp=zstd"},
                                              {"zcat", "-r", "folder"},
                                              {"flock", "-n", "9"}}) {
    CAPTURE(argv);
    CHECK_FALSE(objection_to_words(argv).empty());
  }
  CHECK(objection_to_words(Words{"gzip", "-r", "folder"}).empty());
  CHECK(objection_to_words(Words{"sort", "-S", "50%"}).empty());
  CHECK(with_implied_arguments(Words{"xz", "f"}, Words{"XZ_OPT=-9 -M1%", "GZIP=-1"}) ==
        Words{"xz", "-9", "-M1%", "f"});
}

TEST_CASE("an argument counts as written unless the program is known to read it") {
  const auto last = [](const Words& argv) { return uses_of(argv).back(); };
  CHECK(last({"xz", "-9c", "f"}) == Use::kRead);
  CHECK(last({"xz", "-Ccrc32", "f"}) == Use::kOriginal);
  CHECK(last({"xz", "--", "-c", "f"}) == Use::kOriginal);
  CHECK(last({"zstd", "-c", "f", "-o", "g"}) == Use::kOriginal);
  CHECK(last({"gzip", "-c", "f"}) == Use::kOriginal);
  CHECK(last({"gzip", "-nc", "f"}) == Use::kRead);
  CHECK(last({"sort", "-r", "f"}) == Use::kRead);
  CHECK(last({"sort", "-ro", "f"}) == Use::kWritten);
  CHECK(last({"gfortran", "-J", "f"}) == Use::kWritten);
  CHECK(last({"other", "f"}) == Use::kWritten);
}

TEST_CASE("lists of files") {
  CHECK(name_lists(Words{"sort", "--files0", "a"}) == Words{"a"});
  CHECK(name_lists(Words{"xzcat", "--files", "a"}) == Words{"-"});
  CHECK(name_lists(Words{"cksum", "-a", "md5", "--check"}) == Words{"-"});
  CHECK(name_lists(Words{"md5sum", "a"}).empty());
}

TEST_CASE("are read as their programs read them") {
  CHECK(arguments_in("-c \"-I/a b\"\r\n'x'\\ y '' \\\"") == Words{"-c", "-I/a b", "x y", "", "\""});
  CHECK(names_in(std::string("a b\nc\0d", 7)) == Words{"a b\nc", "d"});
  CHECK(names_in_checksums("0f  a b\r\n0f *(c)\n0f (d) e\nMD5 (f (g)) = 0f\nSHA1(h)= 0f\n"
                           "\\0f  i\\nj\\\\\n# k l\n") ==
        Words{"a b", "(c)", "(d) e", "f (g)", "h", "i\nj\\"});
}

TEST_CASE_METHOD(Scratch, "what a source includes is followed to its end") {
  const auto write = [&](const std::string& name, std::string_view text = "") {
    replace_file(root + '/' + name, text);
    return root + '/' + name;
  };
  const Words reached = {
      write("main.c",
            "#include \"tree/beside.h\"\n  #  include <searched.h>\n"
            "#if __has_include(<asked.h>)\n#define NAME(x) OTHER\n#include NAME(1)\n"
            "#include GIVEN\nasm(\".incbin \\\"data\\\"\");\n// include \"idle.h\"\n"),
      write("tree/beside.h", "#include \\\r\n \"next.h\"\n#define OTHER \"computed.h\"\n"),
      write("tree/next.h", "#include \"../tree/next.h\"\n#include_next <next.h>\n"),
      write("tree/sub/next.h", "      INCLUDE 'common.inc'"),
      write("tree/sub/common.inc"),
      write("tree/sub/searched.h", "#include \"/no/such.h\"\n#include <stdio.h>\n"),
      write("tree/sub/asked.h"),
      write("computed.h"),
      write("given.h"),
      write("data"),
      "/no/such.h"};
  const std::string idle = write("idle.h");
  const Words found = included_by({{reached[0]}, {}, {root + "/tree/sub"}, {"GIVEN=\"given.h\""}});
  for (const std::string& path : reached) CHECK_THAT(found, VectorContains(path));
  CHECK_FALSE(contains(found, idle));
}

TEST_CASE_METHOD(Scratch, "a program's libraries and interpreters") {
  const Notes forgetful(MachineDir(root, "absent"));
  const Words libraries = libraries_of("/bin/sh", {}, forgetful).value();
  CHECK(std::ranges::count(libraries, "libc.so.6", base_name) == 1);
  replace_file(root + "/script", "#!/usr/bin/env -S A=b sh -e\n");
  CHECK(libraries_of(root + "/script", {}, forgetful) == Words{});
  CHECK(interpreters_of(root + "/script", "/bin") == Words{"/usr/bin/env", "/bin/sh"});
}

TEST_CASE("a folder's name is no prefix of another's") {
  CHECK(is_system_path("/usr/bin"));
  CHECK_FALSE(is_system_path("/usrx"));
  CHECK(is_kernel_path("/dev/sda"));
  CHECK_FALSE(is_kernel_path("/dev/shm/file"));
  CHECK_FALSE(named_descriptor("/dev/fd/3/x"));
  CHECK(named_descriptor("/dev/stderr") == 2);
}

TEST_CASE_METHOD(Scratch, "a digest follows the contents, and is remembered") {
  const MachineDir dir(root, "m");
  std::filesystem::create_directories(Notes::folder_of(dir));
  const Notes notes(dir);
  const std::string file = root + "/tree/sub/file";
  replace_file(file, "one");
  CHECK(customary_digest(file, notes).empty());
  const std::string first = digest_of(file, notes);
  CHECK(customary_digest(file, notes) == first);

  const Notes forgetful(MachineDir(root, "absent"));
  const std::string tree = digest_of(root + "/tree", forgetful);
  replace_file(file, "two");
  CHECK(digest_of(file, notes) != first);
  CHECK(digest_of(root + "/tree", forgetful) != tree);
  replace_file(file, "one");
  CHECK(digest_of(root + "/tree", forgetful) == tree);

  std::filesystem::create_directory(root + "/links");
  std::filesystem::create_directory_symlink(root, root + "/links/up");
  const std::string linked = digest_of(root + "/links", forgetful);
  replace_file(file, "two");
  CHECK(digest_of(root + "/links", forgetful) != linked);
}

TEST_CASE_METHOD(Scratch, "a witness speaks only of what was claimed") {
  const wire::Request request{.directory = wire::FileClaim{.path = root + "/tree"}};
  Witness witness(MachineDir(root, "m"), request, nullptr);
  wire::Message question;
  question.add("ASKx").lines = {wire::Line::of("digest", root),
                                wire::Line::of("probe-near", root + "/tree")};
  const wire::Message reply = witness.answer(question);
  CHECK(reply.lines("ANSx")[0].word(0).empty());
  CHECK(status_of(reply.lines("ANSx")[1].word(0)).has_value());
  witness.answer({});
  CHECK(list_directory(root + "/tree") == Words{"sub"});
}
