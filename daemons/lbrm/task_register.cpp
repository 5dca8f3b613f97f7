#include "daemons/lbrm/task_register.hpp"

#include <csignal>
#include <system_error>
#include <utility>

#include "base/descriptors.hpp"
#include "daemons/common/log.hpp"
#include "daemons/config/guarded_files.hpp"
#include "remote/files/witness.hpp"

namespace lb::daemons {

// A keeper's task ends unannounced. To file many records costs little more than to file one.
constexpr Milliseconds kReviewPeriod{2000};

TaskRegister::TaskRegister(EventLoop& loop, const remote::MachineDir& dir)
    : books_(dir), id_prefix_(remote::random_name() + '.'), timer_(loop) {
  install_folder(books_.entries_folder(), 0700);
  for (const Entry& entry : books_.entries()) known_[entry.record.id] = {entry.record.user};
  if (!known_.empty()) review_soon();
}

Fd TaskRegister::enter(TaskRecord record) {
  record.id = id_prefix_ + std::to_string(++entered_);
  Fd token = books_.open_entry(record);
  known_[record.id] = {record.user};
  review_soon();
  return token;
}

void TaskRegister::review() {
  for (auto known = known_.begin(); known != known_.end();) {
    const auto entry = books_.entry(known->first);
    known->second.counts = entry && entry->counts();
    const bool held = entry && entry->held;
    unsettled_ = unsettled_ || !held;
    known = held ? std::next(known) : known_.erase(known);
  }
}

size_t TaskRegister::count() {
  review();
  return std::ranges::count_if(known_, [](const auto& known) { return known.second.counts; });
}

bool TaskRegister::has_as_many_as(const std::string& user, size_t limit) {
  const auto reached = [&] {
    return known_.size() >= limit && std::ranges::count_if(known_, [&](const auto& known) {
                                       return known.second.counts && known.second.user == user;
                                     }) >= static_cast<ptrdiff_t>(limit);
  };
  if (!reached()) return false;
  review();
  return reached();
}

std::vector<TaskRecord> TaskRegister::running() const {
  std::vector<TaskRecord> records;
  for (Entry& entry : books_.entries()) {
    if (entry.counts() && entry.record.start_us != 0) records.push_back(std::move(entry.record));
  }
  return records;
}

std::string TaskRegister::problem() const {
  return failed_ ? books_.accounting_file() + " cannot be written; see lbrm's log for the cause"
                 : "";
}

void TaskRegister::on_child_end(pid_t pid, bool succeeded) {
  if (pid != clerk_) return;
  clerk_ = 0;
  failed_ = !succeeded;
  unsettled_ = unsettled_ || failed_;
  if (unsettled_) review_soon();
}

void TaskRegister::review_soon() {
  if (!std::exchange(review_is_due_, true)) timer_.after(kReviewPeriod, [this] { close_books(); });
}

void TaskRegister::close_books() {
  review_is_due_ = false;
  review();
  if (unsettled_ && clerk_ == 0) {
    const pid_t pid = ::fork();
    if (pid == 0) {
      for (const int signal : {SIGHUP, SIGINT, SIGTERM}) std::signal(signal, SIG_IGN);
      close_all_but({STDERR_FILENO});
      ::_exit(settle() ? 0 : 1);
    }
    clerk_ = std::max(pid, 0);
    unsettled_ = pid < 0;
  }
  if (unsettled_ || !known_.empty()) review_soon();
}

bool TaskRegister::settle() const {
  try {
    books_.settle();
    return true;
  } catch (const std::system_error& error) {
    if (!failed_) log_warning(std::string(error.what()) + "; the records are kept for later");
    return false;
  }
}

}  // namespace lb::daemons
