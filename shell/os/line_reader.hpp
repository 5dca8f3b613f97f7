#pragma once

#include <unistd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/os/descriptors.hpp"

namespace lb::shell {

// Reads lines, and takes nothing past them wherever the next reader may be another process. It
// looks ahead where it can, to avoid a system call for every byte.
class LineReader {
 public:
  enum class Result { Line, Part, End, Interrupted, Failed };

  explicit LineReader(Descriptors& descriptors) : peek_out_(descriptors), peek_in_(descriptors) {}

  // Appends the line without its delimiter. At the end of the input, appends what there was.
  Result read(char delimiter, std::string& line, int fd = STDIN_FILENO);
  // The same, but gives Part instead of waiting a second time or taking more than `most` bytes.
  Result read_part(char delimiter, std::string& line, int fd, size_t most = SIZE_MAX);
  // Appends all up to the end of the input.
  Result read_rest(std::string& text, int fd);
  // Whether a read is sure not to wait.
  bool is_ready(int fd);

  // No other process has the file or pipe, so what lies ahead can be relied on until it is shared.
  void own(int fd);
  // Call before another process gets the descriptors.
  void share();
  // Call before a file is emptied or overwritten.
  void forget_ahead();

  void before_change(int fd);
  // In a forked child, which must not share its parent's scratch pipe.
  void forked();

  // While this lives, standard input is the text.
  class Text {
   public:
    Text(LineReader& reader, std::string_view text) : reader_(reader) { reader.text_ = text; }
    Text(const Text&) = delete;
    ~Text() { reader_.text_.reset(); }

   private:
    LineReader& reader_;
  };
  bool reads_text(int fd) const { return text_ && fd == STDIN_FILENO; }

 private:
  enum class Kind { File, Pipe, NamedPipe, Other };

  void select(int fd);
  std::string_view ahead() const { return std::string_view(ahead_).substr(ahead_used_); }
  bool may_hold() const;
  ssize_t look_ahead();
  ssize_t take(char delimiter, size_t most, std::string& line);

  int fd_ = -1;
  int owned_fd_ = -1;

  Kind kind_ = Kind::Other;
  // What follows in the input. Unless it is held, it only tells how much to read: the bytes then
  // come from the descriptor itself, where another process may have been in between.
  std::string ahead_;
  size_t ahead_used_ = 0;
  bool holds_ahead_ = false;
  size_t block_size_ = 0;
  std::optional<std::string_view> text_;
  Descriptors::Private peek_out_;
  Descriptors::Private peek_in_;
  dev_t device_of_pipes_ = 0;
};

}  // namespace lb::shell
