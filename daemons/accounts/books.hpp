// A machine's accounts. Each task has an entry, a file of its own that its keeper holds locked and
// adds to. Once the keeper has gone, the entry moves to the accounting file.
#pragma once

#include <functional>

#include "base/fd.hpp"
#include "daemons/accounts/record.hpp"
#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {

struct Entry {
  TaskRecord record;
  bool held = false;

  // Accepted, and not yet ended.
  bool counts() const { return held && record.outcome.empty(); }
  bool is_finished() const { return record.start_us != 0 && !counts(); }
};

// What can fail throws std::system_error.
class Books {
 public:
  explicit Books(const remote::MachineDir& dir);

  const std::string& accounting_file() const { return file_; }
  const std::string& entries_folder() const { return folder_; }

  // The entry is held until every copy of the result is closed.
  Fd open_entry(const TaskRecord& record) const;
  std::optional<Entry> entry(const std::string& id) const;
  std::vector<Entry> entries() const;
  // Moves the entries that nobody holds. They are removed only once the file is on the disk.
  void settle() const;

 private:
  std::string folder_;
  std::string file_;
};

// Returns the numbers of the lines that are not records.
std::vector<size_t> read_accounting_file(const std::string& path,
                                         const std::function<void(TaskRecord)>& visit);

}  // namespace lb::daemons
