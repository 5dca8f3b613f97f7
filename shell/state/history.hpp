#pragma once

#include <optional>
#include <span>
#include <string>

namespace lb::shell {

// The commands typed at the prompt, by number. They are kept in Readline's list, which is global.
class History {
 public:
  int first() const;
  int last() const;
  std::string at(int number) const;

  void add(const std::string& command);
  void replace(std::span<const std::string> commands);
  void erase(int number);
  void clear();
  void limit(int most);

  struct Expansion {
    std::string line;
    bool is_only_shown = false;  // under :p
  };
  // Replaces !!, !$, !n and the like; nothing if the line has none. Throws Error.
  std::optional<Expansion> expand(std::string line) const;

  int appended_through = 0;    // by `history -a FILE`, or else the last that was read
  bool was_cleared = false;    // and has not been read from the file since
  bool holds_current = false;  // the last entry is the command that is running
};

}  // namespace lb::shell
