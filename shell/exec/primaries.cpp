#include "shell/exec/primaries.hpp"

#include <sys/stat.h>

#include <cstring>

#include "base/paths.hpp"
#include "shell/expand/places.hpp"
#include "shell/os/paths.hpp"

namespace lb::shell {
namespace {

[[gnu::noinline]] int64_t unusual_integer(std::string_view operand) {
  std::string_view text = operand;
  while (!text.empty() && parser::is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && parser::is_space(text.back())) text.remove_suffix(1);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (const auto value = to_number<int64_t>(text)) return *value;
  throw Error{"'" + std::string(operand) + "' is not an integer", kMisuse};
}

int64_t integer(std::string_view text) {
  constexpr size_t kDigitsThatAlwaysFit = 18;
  if (text.empty() || text.size() > kDigitsThatAlwaysFit) return unusual_integer(text);
  int64_t value = 0;
  for (const char c : text) {
    if (!parser::is_digit(c)) return unusual_integer(text);
    value = value * 10 + (c - '0');
  }
  return value;
}

// A file that does not exist is older than any that does.
std::optional<std::pair<time_t, long>> modified_at(const std::string& path) {
  const auto info = status_of(path);
  if (!info) return std::nullopt;
  return std::pair(info->st_mtim.tv_sec, info->st_mtim.tv_nsec);
}

// In a substitution without a process of its own, standard output is still to look like a pipe.
bool is_captured_output(const Shell& shell, const std::string& path) {
  return shell.out.is_capturing() &&
         (path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1");
}

bool test_file(const Shell& shell, char letter, const std::string& path) {
  struct stat info {};
  const bool of_link = letter == 'h' || letter == 'L';
  if (!of_link && is_captured_output(shell, path)) {
    info = {.st_mode = S_IFIFO, .st_uid = ::geteuid(), .st_gid = ::getegid()};
  } else if ((of_link ? ::lstat : ::stat)(path.c_str(), &info) != 0) {
    return false;
  }
  switch (letter) {
    case 'b': return S_ISBLK(info.st_mode);
    case 'c': return S_ISCHR(info.st_mode);
    case 'd': return S_ISDIR(info.st_mode);
    case 'a':
    case 'e': return true;
    case 'f': return S_ISREG(info.st_mode);
    case 'g': return (info.st_mode & S_ISGID) != 0;
    case 'G': return info.st_gid == ::getegid();
    case 'k': return (info.st_mode & S_ISVTX) != 0;
    case 'N':
      return std::pair(info.st_mtim.tv_sec, info.st_mtim.tv_nsec) >
             std::pair(info.st_atim.tv_sec, info.st_atim.tv_nsec);
    case 'O': return info.st_uid == ::geteuid();
    case 'p': return S_ISFIFO(info.st_mode);
    case 's': return info.st_size > 0;
    case 'S': return S_ISSOCK(info.st_mode);
    case 'u': return (info.st_mode & S_ISUID) != 0;
    default: return S_ISLNK(info.st_mode);
  }
}

bool is_terminal(const Shell& shell, int64_t fd) {
  if (fd > INT32_MAX || fd < 0 || (fd == STDOUT_FILENO && shell.out.is_capturing())) return false;
  return Descriptors::is_open_for_scripts(static_cast<int>(fd)) && ::isatty(static_cast<int>(fd));
}

bool is_set(Shell& shell, const std::string& name) {
  if (const auto position = parse_count(name))
    return *position <= std::ssize(shell.positional.view());
  const auto place = parse_place(shell, name);
  if (!place) return false;
  const Array* array = place->all ? variable_at(shell, *place).array() : nullptr;
  return array ? array->size() > 0 : value_at(shell, *place).is_set();
}

bool is_option_on(const Shell& shell, const std::string& name) {
  const auto option = std::ranges::find(all_options(), name, &Option::name);
  return option != all_options().end() && shell.options.*option->flag;
}

int collate(Shell& shell, const std::string& left, const std::string& right) {
  return shell.locale.collates() ? std::strcoll(left.c_str(), right.c_str()) : left.compare(right);
}

constexpr int pair_of(char first, char second) { return first * 256 + second; }

}  // namespace

std::optional<bool> test_unary(Shell& shell, std::string_view op, const std::string& operand) {
  if (op.size() != 2 || op[0] != '-') return std::nullopt;
  switch (op[1]) {
    case 'n': return !operand.empty();
    case 'z': return operand.empty();
    case 'r': return may_access(operand, R_OK);
    case 'w': return may_access(operand, W_OK);
    case 'x': return may_access(operand, X_OK);
    case 'v': return is_set(shell, operand);
    case 'R': return shell.symbols.intern(operand).variable.kind == Variable::Kind::Reference;
    case 'o': return is_option_on(shell, operand);
    case 't': return is_terminal(shell, integer(operand));
    default:
      if (!std::strchr("abcdefgGhkLNOpsSu", op[1])) return std::nullopt;
      return test_file(shell, op[1], operand);
  }
}

bool compare_numbers(int64_t left, std::string_view op, int64_t right) {
  if (left == right) return op[2] == 'q' || (op[2] == 'e' && op[1] != 'n');
  return op[1] == 'n' || op[1] == (left < right ? 'l' : 'g');
}

std::optional<bool> test_binary(Shell& shell, const std::string& left, std::string_view op,
                                const std::string& right) {
  if (op.size() == 3 && op[0] == '-') {
    switch (pair_of(op[1], op[2])) {
      case pair_of('e', 'q'):
      case pair_of('n', 'e'):
      case pair_of('l', 't'):
      case pair_of('l', 'e'):
      case pair_of('g', 't'):
      case pair_of('g', 'e'): return compare_numbers(integer(left), op, integer(right));
      case pair_of('e', 'f'): return is_same_file(left, right);
      case pair_of('n', 't'): return modified_at(left) > modified_at(right);
      case pair_of('o', 't'): return modified_at(left) < modified_at(right);
      default: return std::nullopt;
    }
  }
  if (op == "=" || op == "==") return left == right;
  if (op == "!=") return left != right;
  if (op == "<") return collate(shell, left, right) < 0;
  if (op == ">") return collate(shell, left, right) > 0;
  return std::nullopt;
}

}  // namespace lb::shell
