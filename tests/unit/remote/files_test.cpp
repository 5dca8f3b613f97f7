#include <catch2/catch.hpp>

#include <cstdlib>
#include <filesystem>

#include "base/paths.hpp"
#include "remote/files/digest.hpp"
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
  CHECK(machine_dependent_option(Words{"cc", "-O2", "-mtune=native"}) == "-mtune=native");
}

TEST_CASE("an argument counts as written unless the program is known to read it") {
  CHECK_FALSE(may_write(Words{"gzip", "-9c", "f"}, 2));
  CHECK(may_write(Words{"gzip", "-9", "f"}, 2));
  CHECK_FALSE(may_write(Words{"sort", "-r", "f"}, 2));
  CHECK(may_write(Words{"sort", "-ro", "f"}, 2));
  CHECK(may_write(Words{"other", "f"}, 1));
}

TEST_CASE("lists of files") {
  CHECK(list_files(Words{"cc", "@a", "-Wl,@b,-s"}) == Words{"a", "b"});
  CHECK(list_files(Words{"sort", "--files0", "a"}) == Words{"a"});
  CHECK(list_files(Words{"xz", "--files", "a"}) == Words{"-"});
  CHECK(list_files(Words{"md5sum", "--check"}) == Words{"-"});
  CHECK(list_files(Words{"md5sum", "a"}).empty());
}

TEST_CASE("a folder's name is no prefix of another's") {
  CHECK(is_system_path("/usr/bin"));
  CHECK_FALSE(is_system_path("/usrx"));
  CHECK(is_kernel_path("/dev/sda"));
  CHECK_FALSE(is_kernel_path("/dev/shm/file"));
  CHECK_FALSE(names_descriptor("/dev/fd/3/x"));
}

TEST_CASE_METHOD(Scratch, "a digest follows the contents, and is remembered") {
  const MachineDir dir(root, "m");
  std::filesystem::create_directories(Notes::folder_of(dir));
  const Notes notes(dir);
  const std::string file = root + "/tree/sub/file";
  replace_file(file, "one");
  CHECK(remembered_digest(file, notes).empty());
  CHECK(customary_digest(file, notes).empty());
  const std::string first = digest_of(file, notes);
  CHECK(remembered_digest(file, notes) == first);
  CHECK(customary_digest(file, notes) == first);

  const Notes forgetful(MachineDir(root, "absent"));
  const std::string tree = digest_of(root + "/tree", forgetful);
  replace_file(file, "two");
  CHECK(digest_of(file, notes) != first);
  CHECK(digest_of(root + "/tree", forgetful) != tree);
  replace_file(file, "one");
  CHECK(digest_of(root + "/tree", forgetful) == tree);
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
