#include "shell/line/history_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <span>

#include "base/extend_file.hpp"
#include "base/paths.hpp"
#include "shell/line/history_format.hpp"
#include "shell/os/paths.hpp"

namespace lb::shell {
namespace {

using namespace history_format;

constexpr int64_t kDefaultSize = 100'000;
constexpr int kLockTries = 200;
constexpr useconds_t kLockPause = 5000;

std::string path_of(Shell& shell) { return shell.value_of("HISTFILE").text(); }

int count_in(Shell& shell, std::string_view variable, int64_t fallback) {
  const int64_t count = shell.value_of(variable).number().value_or(fallback);
  return static_cast<int>(count < 0 ? INT32_MAX / 2 : std::min<int64_t>(count, INT32_MAX / 2));
}

int history_size(Shell& shell) { return count_in(shell, "HISTSIZE", kDefaultSize); }

std::string all_records(const History& history, int after = 0) {
  std::string text;
  for (int number = std::max(history.first(), after + 1); number <= history.last(); ++number)
    text += encode(history.at(number));
  return text;
}

// Another shell may replace the file while this one waits for the lock. One that was stopped while
// it held the lock must not hang the prompt.
Fd open_locked(const std::string& path, int flags) {
  for (int tries = 0; tries < kLockTries; ++tries) {
    Fd file(::open(path.c_str(), O_RDWR | O_APPEND | O_CLOEXEC | flags, S_IRUSR | S_IWUSR));
    if (!file) return file;
    struct stat locked;
    if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      ::usleep(kLockPause);
    } else if (const auto named = status_of(path);
               named && ::fstat(file.get(), &locked) == 0 && same_file(locked, *named)) {
      return file;
    }
  }
  errno = EWOULDBLOCK;
  return {};
}

// Under the lock. A file that another program made is never rewritten.
template <typename Change>
void rewrite(const std::string& path, Change change) {
  const Fd file = open_locked(path, 0);
  std::string text;
  if (!file || !append_all(file.get(), text) || !text.starts_with(kHeader)) return;
  std::vector<std::string_view> records = split_records(text);
  change(records);
  std::string changed(kHeader);
  for (const std::string_view record : records) changed += record;
  replace_file(real_path(path).value_or(path), changed);
}

}  // namespace

void load_history_file(Shell& shell) {
  const std::string path = path_of(shell);
  const std::optional<std::string> text = read_file(path);
  if (!text) return;
  const std::vector<std::string_view> records = split_records(*text);
  std::vector<std::string> commands;
  for (const std::string_view record :
       std::span(records).last(std::min<size_t>(records.size(), history_size(shell)))) {
    commands.push_back(decode(record));
  }
  shell.history.replace(commands);
  // Not HISTSIZE: one shell that was given a small one must not cut what the others keep.
  const size_t kept =
      count_in(shell, "HISTFILESIZE", std::max<int64_t>(kDefaultSize, history_size(shell)));
  if (records.size() <= kept + kept / 4) return;
  rewrite(path, [&](auto& all) { all.erase(all.begin(), all.end() - std::min(kept, all.size())); });
}

bool replace_history_file(Shell& shell) {
  const std::string path = path_of(shell);
  if (!is_regular_file(path)) return true;
  const Fd file = open_locked(path, 0);
  return file && replace_file(real_path(path).value_or(path),
                              std::string(kHeader) + all_records(shell.history));
}

bool read_history_from(Shell& shell, const std::string& path) {
  const std::optional<std::string> text = read_file(path);
  if (!text) return false;
  for (const std::string_view record : split_records(*text)) shell.history.add(decode(record));
  return true;
}

bool write_history_to(Shell& shell, const std::string& path, bool appends) {
  const Fd file(::open(path.c_str(),
                       O_WRONLY | O_CREAT | O_CLOEXEC | (appends ? O_APPEND : O_TRUNC),
                       S_IRUSR | S_IWUSR));
  History& history = shell.history;
  if (!file || !write_all(file.get(), all_records(history, appends ? history.appended_through : 0)))
    return false;
  if (appends) history.appended_through = history.last();
  return true;
}

bool remember_command(Shell& shell, const std::string& command) {
  shell.history.limit(history_size(shell));
  if (history_size(shell) == 0) return true;
  shell.history.add(command);

  const std::string path = path_of(shell);
  if (path.empty()) return true;
  const Fd file = open_locked(path, O_CREAT);
  if (!file) return false;
  const off_t size = ::lseek(file.get(), 0, SEEK_END);
  char last = '\n';
  const bool was_cut_short =
      size > 0 && ::pread(file.get(), &last, 1, size - 1) == 1 && last != '\n';
  return extend_file(file.get(), std::string(size == 0       ? kHeader
                                             : was_cut_short ? "\n"
                                                             : "") +
                                     encode(command));
}

void forget_in_history_file(Shell& shell, const std::string& command) {
  rewrite(path_of(shell), [record = encode(command)](auto& all) {
    const auto found = std::find(all.rbegin(), all.rend(), record);
    if (found != all.rend()) all.erase(std::next(found).base());
  });
}

}  // namespace lb::shell
