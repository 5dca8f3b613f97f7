#pragma once

#include <sys/types.h>

#include <string>

#include "shell/os/descriptors.hpp"

namespace lb::shell {

// Reads lines and takes nothing past them, since the next reader may be another
// process. It looks ahead where it can, to avoid a system call for every byte.
class LineReader {
 public:
  enum class Result { Line, End, Interrupted, Failed };

  explicit LineReader(Descriptors& descriptors)
      : descriptors_(descriptors), peek_out_(descriptors), peek_in_(descriptors) {}

  // Appends the line without its delimiter. At the end of the input, appends what there was.
  Result read(char delimiter, std::string& line, int fd = STDIN_FILENO);

  // In a forked child, which must not share its parent's scratch pipe.
  void forked();

 private:
  enum class Kind { File, Pipe, Other };

  void classify();
  ssize_t read_from_file(char delimiter, std::string& line);
  ssize_t read_from_pipe(char delimiter, std::string& line);

  Descriptors& descriptors_;
  int fd_ = -1;
  Kind kind_ = Kind::Other;
  // What followed in the file when it was last read. It only tells how much to read: the bytes
  // always come from the file itself, so another process may change or move in it.
  std::string ahead_;
  size_t ahead_used_ = 0;
  size_t block_size_ = 0;
  Descriptors::Private peek_out_;
  Descriptors::Private peek_in_;
};

}  // namespace lb::shell
