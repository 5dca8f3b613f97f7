#include "daemons/accounts/books.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <fstream>

#include "base/extend_file.hpp"
#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/config/guarded_files.hpp"
#include "remote/keeper/receipt.hpp"
#include "remote/relay/statuses.hpp"

namespace lb::daemons {
namespace {

bool ends_torn(int file) {
  char last = '\n';
  const off_t size = ::lseek(file, 0, SEEK_END);
  return size > 0 && ::pread(file, &last, 1, size - 1) == 1 && last != '\n';
}

// The disk may fill up while the task runs. After a short line, its first block has the room.
bool reserve_notes(int file, off_t used) {
  constexpr off_t kSmallestBlock = 1024;
  return used + remote::kRoomForNotes <= kSmallestBlock ||
         ::fallocate(file, FALLOC_FL_KEEP_SIZE, used, remote::kRoomForNotes) == 0 ||
         errno == EOPNOTSUPP;
}

}  // namespace

Books::Books(const remote::MachineDir& dir)
    : folder_(dir.state_file("tasks")),
      file_(dir.log_file(dir.is_site() ? dir.machine() + ".acct" : "lb.acct")) {}

Fd Books::open_entry(const TaskRecord& record) const {
  const std::string path = path_from(folder_, record.id);
  Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600));
  const std::string line = record_line(record);
  if (file && ::flock(file.get(), LOCK_EX) == 0 && write_all(file.get(), line) &&
      reserve_notes(file.get(), std::ssize(line)))
    return file;
  const int cause = errno;
  if (file) ::unlink(path.c_str());
  errno = cause;
  throw_errno("it cannot keep accounts in " + folder_);
}

std::optional<Entry> Books::entry(const std::string& id) const {
  const Fd file(::open(path_from(folder_, id).c_str(), O_RDONLY | O_CLOEXEC));
  // While descriptors are short, a task must not drop out of the count.
  if (!file && errno != ENOENT) return Entry{{.id = id}, true};
  struct stat status {};
  // An empty one may be about to be locked.
  if (::fstat(file.get(), &status) != 0 || status.st_size == 0) return std::nullopt;
  const bool held = ::flock(file.get(), LOCK_SH | LOCK_NB) != 0;
  std::string text;
  auto record = append_all(file.get(), text) ? parse_entry(text) : std::nullopt;
  if (!record || record->id != id) return std::nullopt;
  if (!held && record->outcome.empty()) {
    record->outcome = "lost";
    record->status = remote::kStatusLost;
    record->end_us = record->start_us;
  }
  return Entry{std::move(*record), held};
}

std::vector<Entry> Books::entries() const {
  std::vector<Entry> found;
  for (const std::string& id : list_directory(folder_)) {
    if (auto each = entry(id)) found.push_back(std::move(*each));
  }
  std::ranges::sort(found, {}, [](const Entry& each) { return each.record.start_us; });
  return found;
}

void Books::settle() const {
  const std::string lock_path = folder_ + ".lock";
  const Fd lock(::open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (::flock(lock.get(), LOCK_EX) != 0) throw_errno(lock_path);
  std::vector<Entry> closed = entries();
  std::erase_if(closed, [](const Entry& each) { return each.held; });
  std::string lines;
  for (const Entry& each : closed) {
    if (each.is_finished()) lines += record_line(each.record);
  }
  if (!lines.empty()) {
    // Opened anew each time, so the file may be moved away at any moment.
    const Fd file(::open(file_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (!file || !extend_file(file.get(), (ends_torn(file.get()) ? "\n" : "") + lines) ||
        ::fsync(file.get()) != 0) {
      throw_errno(file_);
    }
  }
  for (const Entry& each : closed) ::unlink(path_from(folder_, each.record.id).c_str());
}

std::vector<size_t> read_accounting_file(const std::string& path,
                                         const std::function<void(TaskRecord)>& visit) {
  std::ifstream file(path);
  if (!file) throw_errno(path);
  std::vector<size_t> damaged;
  size_t number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    if (auto record = parse_record(line)) {
      visit(std::move(*record));
    } else if (!line.empty()) {
      damaged.push_back(number);
    }
  }
  if (file.bad()) throw_errno(path);
  return damaged;
}

}  // namespace lb::daemons
