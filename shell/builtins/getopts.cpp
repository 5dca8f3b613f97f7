#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/expand/places.hpp"

namespace lb::shell {
namespace {

struct Found {
  char option;  // or '?' or ':'
  std::optional<std::string_view> argument;
};

// Takes options from the arguments, and keeps its place as OPTIND and an offset within a group.
class Scanner {
 public:
  Scanner(Shell& shell, std::string_view letters, Args arguments)
      : shell_(shell), silent_(letters.starts_with(':')), letters_(letters), arguments_(arguments) {
    const Variable& optind = shell.optind.variable;
    index_ = std::max<int64_t>(optind.value.number().value_or(1), 1) - 1;
    auto& offsets = shell.getopts_offsets;
    const auto known = std::ranges::find(offsets, optind.stamp, &std::pair<int64_t, size_t>::first);
    if (known != offsets.end()) {
      offset_ = known->second;
      offsets.erase(known);
    }
    // Within a group, OPTIND already names the argument after it.
    if (offset_ > 0 && index_ > 0 && index_ <= arguments.size()) {
      const std::string_view group = arguments[index_ - 1];
      if (offset_ < group.size()) group_ = group.substr(offset_);
    }
  }

  std::optional<Found> next() {
    if (group_.empty() && !start_group()) return std::nullopt;
    const std::string_view letter = group_.substr(0, 1);
    group_.remove_prefix(1);
    ++offset_;
    const size_t known = letter == ":" ? std::string_view::npos : letters_.find(letter[0]);
    if (known == std::string_view::npos) return complain('?', letter, "unknown option");
    if (!letters_.substr(known + 1).starts_with(':')) return Found{letter[0]};
    if (!group_.empty()) return Found{letter[0], std::exchange(group_, {})};
    if (index_ < arguments_.size()) return Found{letter[0], arguments_[index_++]};
    return complain(':', letter, "needs a value");
  }

  void save_place() const {
    shell_.variables.change(shell_.optind).set(static_cast<int64_t>(index_ + 1));
    constexpr size_t kMostUnfinished = 64;
    auto& offsets = shell_.getopts_offsets;
    if (offsets.size() == kMostUnfinished) offsets.erase(offsets.begin());
    if (!group_.empty()) offsets.emplace_back(shell_.optind.variable.stamp, offset_);
  }

 private:
  bool start_group() {
    index_ = std::min(index_, arguments_.size());
    const std::string_view group =
        index_ < arguments_.size() ? arguments_[index_] : std::string_view();
    if (group.size() < 2 || group[0] != '-') return false;
    ++index_;
    if (group == "--") return false;
    group_ = group.substr(offset_ = 1);
    return true;
  }

  Found complain(char silent_result, std::string_view letter, const char* cause) const {
    if (silent_) return {silent_result, letter};
    if (shell_.options.posix || shell_.value_of("OPTERR").text() != "0")
      shell_.report("-" + std::string(letter) + ": " + cause);
    return {'?'};
  }

  Shell& shell_;
  bool silent_;
  std::string_view letters_;
  Args arguments_;
  size_t index_;
  size_t offset_ = 0;
  std::string_view group_;
};

}  // namespace

Outcome builtin_getopts(Shell& shell, Args args) {
  const Args operands = after_double_dash(args);
  if (operands.size() < 2)
    throw Error{"needs the option letters and the name of a variable", kMisuse};
  Scanner scanner(shell, operands[0],
                  operands.size() > 2 ? operands.subspan(2) : shell.positional.view());
  const std::optional<Found> found = scanner.next();
  try {
    scanner.save_place();
    if (found && found->argument) {
      set_variable(shell, shell.optarg, *found->argument);
    } else {
      shell.variables.unset(shell.optarg);
    }
    const char result = found ? found->option : '?';
    set_variable(shell, require_variable(shell, operands[1]), std::string_view(&result, 1));
  } catch (const Error& error) {
    throw Error{error.message, kMisuse};  // 1 would mean the end of the options
  }
  return found ? 0 : kFailure;
}

}  // namespace lb::shell
