#include "shell/line/notices.hpp"

#include <sys/stat.h>

#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

constexpr int64_t kDefaultMailCheck = 600;
constexpr std::string_view kDefaultMailNotice = "you have mail";

// Takes "path%message" off a MAILPATH entry. A backslash makes a % part of the path.
std::string take_mail_path(std::string_view& entry) {
  std::string path;
  for (; !entry.empty() && entry.front() != '%'; entry.remove_prefix(1)) {
    if (entry.starts_with("\\%")) entry.remove_prefix(1);
    path += entry.front();
  }
  return path;
}

}  // namespace

std::string take_job_notices(Shell& shell) {
  shell.jobs.poll();
  std::string notices;
  const auto marked = shell.jobs.current_and_previous();
  auto& jobs = shell.jobs.all();
  for (auto entry = jobs.begin(); entry != jobs.end();) {
    Job& job = (entry++)->second;
    if (!std::exchange(job.changed, false)) continue;
    notices += JobTable::describe(job, marked, false);
    if (job.state() == Job::State::Done) shell.jobs.retire(job);
  }
  return notices;
}

bool MailWatch::has_news(const std::string& path) {
  struct stat info {};
  ::stat(path.c_str(), &info);
  const std::pair time(info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
  const auto known = modified_.emplace(path, time).first;
  return std::exchange(known->second, time) != time && info.st_size > 0;
}

std::string MailWatch::take_notices(Shell& shell) {
  const std::time_t now = std::time(nullptr);
  if (now - last_check_ < shell.value_of("MAILCHECK").number().value_or(kDefaultMailCheck))
    return "";
  last_check_ = now;
  const std::string entries = shell.value_of("MAILPATH").text();
  if (entries.empty()) {
    return has_news(shell.value_of("MAIL").text()) ? std::string(kDefaultMailNotice) + '\n' : "";
  }
  std::string notices;
  for (size_t start = 0; start < entries.size();) {
    std::string_view entry =
        std::string_view(entries).substr(start, entries.find(':', start) - start);
    start += entry.size() + 1;
    if (!has_news(take_mail_path(entry))) continue;
    notices +=
        expand_prompt(shell, std::string(entry.empty() ? kDefaultMailNotice : entry.substr(1))) +
        '\n';
  }
  return notices;
}

}  // namespace lb::shell
