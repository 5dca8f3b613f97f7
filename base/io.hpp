#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/fd.hpp"

namespace lb {

// These retry after a signal, and leave the cause of a failure in errno.
bool write_all(int fd, std::string_view bytes);
bool append_all(int fd, std::string& bytes);
std::optional<std::string> read_file(const std::string& path);

struct Pipe {
  Fd read;
  Fd write;
};

// Both ends are closed on exec.
std::optional<Pipe> make_pipe();

}  // namespace lb
