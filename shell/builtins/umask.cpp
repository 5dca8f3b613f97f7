#include <sys/stat.h>
#include <cstdio>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

constexpr mode_t kAll = 0777;
constexpr mode_t kEveryClass = 0111;
constexpr std::string_view kClasses = "ogu";  // by position, three bits each
constexpr std::string_view kRights = "xwr";   // by bit

// Changes permissions as chmod's symbolic modes do.
class SymbolicMode {
 public:
  SymbolicMode(std::string_view text, mode_t permissions)
      : rest_(text), original_(permissions), permissions_(permissions) {}

  std::optional<mode_t> apply() {
    do {
      if (!clause()) return std::nullopt;
    } while (take(","));
    return rest_.empty() ? std::optional(permissions_) : std::nullopt;
  }

 private:
  bool clause() {
    mode_t who = 0;
    while (const char c = take("ugoa")) who |= c == 'a' ? kAll : 7U << 3 * kClasses.find(c);
    if (who == 0) who = kAll;
    bool acted = false;
    for (; const char op = take("+-="); acted = true) {
      const mode_t bits = rights() * kEveryClass & who;
      if (op == '=') permissions_ &= ~who;
      permissions_ = op == '-' ? permissions_ & ~bits : permissions_ | bits;
    }
    return acted;
  }

  mode_t rights() {
    if (const char c = take(kClasses)) return original_ >> 3 * kClasses.find(c) & 7;
    mode_t bits = 0;
    while (const char c = take("rwxXst")) {
      if (c == 'X') bits |= (original_ & kEveryClass) != 0 ? 1 : 0;
      if (const size_t bit = kRights.find(c); bit < kRights.size()) bits |= 1U << bit;
    }
    return bits;
  }

  char take(std::string_view any_of) {
    if (rest_.empty() || any_of.find(rest_.front()) == std::string_view::npos) return 0;
    return std::exchange(rest_, rest_.substr(1)).front();
  }

  std::string_view rest_;
  mode_t original_;
  mode_t permissions_;
};

std::string symbolic(mode_t permissions) {
  std::string text;
  for (int position = 2; position >= 0; --position) {
    text += {kClasses[position], '='};
    for (int bit = 2; bit >= 0; --bit) {
      if (permissions >> (3 * position + bit) & 1) text += kRights[bit];
    }
    if (position > 0) text += ',';
  }
  return text;
}

std::string octal(mode_t mask) {
  char text[16];
  std::snprintf(text, sizeof text, "%04o", mask);
  return text;
}

}  // namespace

Outcome builtin_umask(Shell& shell, Args args) {
  bool in_symbols = false;
  bool as_command = false;
  OptionReader options(args, "Sp");
  while (const char letter = options.next()) (letter == 'S' ? in_symbols : as_command) = true;
  const mode_t mask = ::umask(0);
  ::umask(mask);
  if (options.operands().empty()) {
    if (as_command) shell.out << (in_symbols ? "umask -S " : "umask ");
    shell.out << (in_symbols ? symbolic(~mask & kAll) : octal(mask)) << '\n';
    return {};
  }
  const std::string& mode = options.operands()[0];
  if (const auto number = to_number<mode_t>(mode, 8); number && *number <= 07777) {
    ::umask(*number & kAll);
  } else if (const auto permissions = SymbolicMode(mode, ~mask & kAll).apply()) {
    ::umask(~*permissions & kAll);
  } else {
    throw Error{"'" + mode + "' is not a mode"};
  }
  return {};
}

}  // namespace lb::shell
