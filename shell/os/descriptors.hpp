#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/fd.hpp"
#include "base/io.hpp"

namespace lb::shell {

// Keeps the shell's own descriptors out of a script's way, and undoes redirections. The shell's own
// are numbered from 10 and closed on exec; one moves aside if a script wants its number.
class Descriptors {
 public:
  static constexpr int kFirstPrivate = 10;

  // A descriptor of the shell's own.
  class Private {
   public:
    explicit Private(Descriptors& table) : table_(table) {}
    Private(const Private&) = delete;
    ~Private() { reset(); }

    int get() const { return fd_.get(); }
    explicit operator bool() const { return static_cast<bool>(fd_); }
    bool copy_from(int fd);
    void reset();

   private:
    Descriptors& table_;
    Fd fd_;
  };

  size_t mark() const { return saved_.size(); }
  // Call before changing `fd`. False, with errno set, if it cannot be saved.
  bool save(int fd);
  void restore(size_t mark);
  // Makes the changes since the mark permanent.
  void forget(size_t mark) { saved_.resize(mark); }
  // Where `fd` has gone since the mark; -1 if it was closed then.
  int as_it_was(int fd, size_t mark) const;

  // Call before the descriptor becomes something else, or is copied.
  void note_change(int fd) const { on_change(fd); }
  std::function<void(int fd)> on_change = [](int) {};

  static bool is_open_for_scripts(int fd);

 private:
  struct Saved {
    int fd = -1;
    Fd copy;  // none if it was closed
  };

  bool vacate(int fd);

  std::vector<Saved> saved_;
  std::vector<Fd*> private_;
};

// Makes `to` what `from` was, to be inherited, and closes `from`.
bool move_descriptor(Fd from, int to);
// A pipe that avoids the standard descriptors even if they are closed.
std::optional<Pipe> make_high_pipe();

}  // namespace lb::shell
