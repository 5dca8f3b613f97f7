#include "remote/files/notes.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::remote {
namespace {

// The file holds this, the time of writing on a line, and the text.
std::string preamble(std::string_view key) { return "lbsh note 1\n" + std::string(key) + '\n'; }

std::chrono::nanoseconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

}  // namespace

// A false note could pass a file off as shared, so at a site each user has notes of their own.
std::string Notes::folder_of(const MachineDir& dir) {
  if (!dir.is_site()) return dir.file("notes");
  const std::string folder = "/dev/shm/lbsh-" + dir.machine() + '-' + std::to_string(::geteuid());
  ::mkdir(folder.c_str(), 0700);
  struct stat status {};
  const bool own = ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                   status.st_uid == ::geteuid() && (status.st_mode & 077) == 0;
  return own ? folder : "/proc/(no notes)";
}

std::string Notes::path_of(std::string_view key) const {
  return path_from(folder_, std::to_string(std::hash<std::string_view>()(key)));
}

std::optional<Notes::Note> Notes::recall(std::string_view key) const {
  const std::string start = preamble(key);
  const std::string file = read_file(path_of(key)).value_or("");
  const size_t newline = file.find('\n', start.size());
  if (!file.starts_with(start) || newline == std::string::npos) return std::nullopt;
  const auto written = to_number<int64_t>(file.substr(start.size(), newline - start.size()));
  if (!written || *written > now().count()) return std::nullopt;
  return Note{file.substr(newline + 1), now() - std::chrono::nanoseconds(*written)};
}

void Notes::write(std::string_view key, std::string_view text) const {
  // Under a script's `ulimit -f`, the write would raise SIGXFSZ in the shell.
  rlimit limit{};
  if (::getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < key.size() + text.size() + 64)
    return;
  replace_file(path_of(key),
               preamble(key) + std::to_string(now().count()) + '\n' + std::string(text));
}

Fd Notes::open_lock(std::string_view key) const {
  return Fd(::open((path_of(key) + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
}

Fd Notes::hold(std::string_view key) const {
  Fd lock = open_lock(key);
  ::flock(lock.get(), LOCK_EX);
  return lock;
}

std::optional<Fd> Notes::try_to_hold(std::string_view key) const {
  Fd lock = open_lock(key);
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
  return lock;
}

}  // namespace lb::remote
