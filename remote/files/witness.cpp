#include "remote/files/witness.hpp"

#include <fcntl.h>
#include <sys/random.h>

#include <ctime>

#include "base/paths.hpp"
#include "remote/files/digest.hpp"

namespace lb::remote {
namespace {

constexpr std::string_view kProbePrefix = ".lbsh-probe-";

timespec changed_at(const std::string& path) {
  const auto status = status_of(path);
  return status ? status->st_mtim : timespec{};
}

}  // namespace

Probe::Probe(std::string folder)
    : folder_(std::move(folder)), changed_before_(changed_at(folder_)) {
  const std::string path = path_from(folder_, std::string(kProbePrefix) + random_name());
  if (Fd(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600))) path_ = path;
  changed_by_us_ = changed_at(folder_);
}

Probe::~Probe() {
  if (path_.empty()) return;
  const timespec changed = changed_at(folder_);
  ::unlink(path_.c_str());
  // make and tar look at a folder's time, so it is put back unless someone else has moved it too.
  if (changed.tv_sec == changed_by_us_.tv_sec && changed.tv_nsec == changed_by_us_.tv_nsec) {
    const timespec times[] = {{0, UTIME_OMIT}, changed_before_};
    ::utimensat(AT_FDCWD, folder_.c_str(), times, 0);
  }
}

void Probe::remove_stale(const std::string& folder) {
  constexpr time_t kLongestUse = time_t{15} * 60;
  for (const std::string& name : list_directory(folder)) {
    const std::string path = path_from(folder, name);
    if (name.starts_with(kProbePrefix) &&
        changed_at(path).tv_sec < std::time(nullptr) - kLongestUse)
      ::unlink(path.c_str());
  }
}

wire::Message Witness::answer(const wire::Message& question) {
  probe_.reset();
  wire::Message reply = question.reply();
  wire::Section& answers = reply.add("ANSx");
  for (const wire::Line& line : question.lines("ASKx")) {
    const std::string& path = line.word(1);
    if (!is_claimed(path)) {
      answers.add("");
    } else if (line.word(0) == "digest") {
      answers.add(digest_of(path, Notes(dir_)));
    } else {
      answers.add(place_probe(path, line.word(0) == "probe-pool"));
    }
  }
  return reply;
}

bool Witness::is_claimed(const std::string& path) const {
  if (request_.directory && request_.directory->path == path) return true;
  if (launch_ != nullptr &&
      std::ranges::count(launch_->descriptions, path, &wire::Description::path) > 0) {
    return true;
  }
  return std::ranges::any_of(request_.tasks, [&](const wire::TaskRequest& task) {
    return std::ranges::find(task.claims, path, &wire::FileClaim::path) != task.claims.end();
  });
}

std::string Witness::place_probe(const std::string& path, bool in_pool_folder) {
  const auto wanted = status_of(path);
  std::string folder = in_pool_folder ? Notes::folder_of(dir_) : real_path(path).value_or("/");
  for (; wanted; folder = parent_path(folder)) {
    const auto status = status_of(folder);
    if (!status || status->st_dev != wanted->st_dev) break;
    if (!probe_.emplace(folder).path().empty()) return probe_->path();
    if (folder == "/" || in_pool_folder) break;
  }
  return "";
}

std::string random_name() {
  unsigned char bytes[12] = {};
  while (::getrandom(bytes, sizeof bytes, 0) < 0 && errno == EINTR) continue;
  std::string name;
  for (const unsigned char byte : bytes) {
    name += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  return name;
}

}  // namespace lb::remote
