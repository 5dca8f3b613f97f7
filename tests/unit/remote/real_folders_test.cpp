#include "remote/files/real_folders.hpp"

#include <filesystem>

#include <catch2/catch.hpp>

namespace fs = std::filesystem;

TEST_CASE("every name of a folder leads to the same as the system says") {
  std::string made = fs::canonical(fs::temp_directory_path()) / "lbsh-test-XXXXXX";
  const fs::path top = ::mkdtemp(made.data());
  fs::create_directories(top / "a/b");
  for (const char* folder : {".", "a", "a/b"}) {
    fs::create_symlink("..", top / folder / "up");
    fs::create_symlink(top / "a/b", top / folder / "far");
  }
  lb::remote::RealFolders folders(top / "a");
  const auto parts = {"/a", "/b", "/up", "/far", "/.", "/..", "/"};
  for (const char* first : parts) {
    for (const char* second : parts) {
      for (const char* third : parts) {
        const std::string name = made + first + second + third;
        if (fs::exists(name)) CHECK(folders.of(name) == fs::canonical(name));
      }
    }
  }
  fs::remove_all(top);
}
