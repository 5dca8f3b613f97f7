// What the kernel and the loader open in order to start a program.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "remote/files/notes.hpp"

namespace lb::remote {

// The programs of its #! line, if it has one.
std::vector<std::string> interpreters_of(const std::string& program, std::string_view search_path);

enum class Elf { kProgram, kLibrary };

// Its loader and shared libraries. No value if the loader could not be asked.
std::optional<std::vector<std::string>> libraries_of(const std::string& program,
                                                     std::span<const std::string> environment,
                                                     const Notes& notes, Elf kind = Elf::kProgram);

}  // namespace lb::remote
