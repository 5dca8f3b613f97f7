// What is known of particular programs' command lines. `argv[0]` names the program.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lb::remote {

using Argv = std::span<const std::string>;

// getopt_long takes any unambiguous beginning of an option's name.
bool abbreviates(std::string_view word, std::string_view option, size_t shortest);
// Also under names such as x86_64-linux-gnu-gcc-12.
bool is_compiler(std::string_view program);
// An option that makes the result depend on the machine, such as -march=native.
std::optional<std::string> machine_dependent_option(Argv argv);
// False only if the program is known to leave the file in that argument as it is.
bool may_write(Argv argv, size_t index);
// The files from which the program reads more arguments or file names; "-" is standard input.
std::vector<std::string> list_files(Argv argv);
// The programs, headers and libraries that a compiler uses without being told.
std::vector<std::string> toolchain_of(const std::string& compiler, Argv argv,
                                      std::string_view search_path);

}  // namespace lb::remote
