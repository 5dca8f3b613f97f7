// What is known of particular programs' command lines. `argv[0]` names the program.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "remote/files/use.hpp"

namespace lb::remote {

using Argv = std::span<const std::string>;

enum class Family { kUnknown, kReader, kChecksum, kSort, kCompressor, kConverter, kCompiler };

// A compiler is also known under names such as x86_64-linux-gnu-gcc-12.
Family family_of(std::string_view program);
inline bool is_compiler(std::string_view name) { return family_of(name) == Family::kCompiler; }

// getopt_long takes any unambiguous beginning of an option's name.
bool abbreviates(std::string_view word, std::string_view option, size_t shortest);
// With the arguments that the program takes from variables such as XZ_OPT.
std::vector<std::string> with_implied_arguments(Argv argv,
                                                std::span<const std::string> environment);

// Why these words give another result on another machine, as -march=native does, or "".
std::string objection_to_words(Argv argv);
// Of the paths in each argument. It is kRead only if the program is known to do no more.
std::vector<Use> uses_of(Argv argv);
// Of the files that the program is told of in a list.
Use use_of_operands(Argv argv);
// The files from which it reads file names; "-" is standard input.
std::vector<std::string> name_lists(Argv argv);
// The programs that it looks for in PATH.
std::vector<std::string> helpers_of(Argv argv);
bool decompresses(Argv argv);
// The files that it opens in place of those that it is given and does not find.
std::vector<std::string> implied_operands(Argv argv);
// It seeks over zeros if its standard output is a file, which a pipe then cannot stand for.
bool leaves_holes(Argv argv);
bool shows_local_time(Argv argv);

}  // namespace lb::remote
