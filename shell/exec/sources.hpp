#pragma once

#include <string>

#include "parser/source.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// A script in a file that only this shell reads. These throw Error if it cannot be read.
class FileSource final : public parser::Source {
 public:
  FileSource(Shell& shell, const std::string& path);
  // Call before reading. A very long one is cut short.
  std::string_view first_line();

  bool read_line(std::string& text, bool continues_command) override;

 private:
  bool fill();

  Shell& shell_;
  std::string path_;
  Descriptors::Private file_;
  std::string block_;
  size_t used_ = 0;
};

// A script on standard input, where the commands that it runs may read on.
class StandardInputSource final : public parser::Source {
 public:
  explicit StandardInputSource(Shell& shell);

  bool read_line(std::string& text, bool continues_command) override;

 private:
  Shell& shell_;
};

// Shows the lines of another source under `set -v`.
class EchoingSource final : public parser::Source {
 public:
  EchoingSource(Shell& shell, parser::Source& source) : shell_(shell), source_(source) {}

  bool read_line(std::string& text, bool continues_command) override;
  bool is_exhausted() const override { return source_.is_exhausted(); }

 private:
  Shell& shell_;
  parser::Source& source_;
};

}  // namespace lb::shell
