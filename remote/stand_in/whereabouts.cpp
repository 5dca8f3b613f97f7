#include "remote/stand_in/whereabouts.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>

#include <vector>

#include "base/io.hpp"
#include "base/processes.hpp"
#include "base/words.hpp"

namespace lb::remote {
namespace {

constexpr std::string_view kLabel = "lbsh-task:";
constexpr const char* kWaitingName = "lbsh-waiting";

std::string mark_of(pid_t pid) {
  const auto status = process_status(pid);
  if (status && status->name == kWaitingName) return "waiting";
  const std::string maps = read_file(proc_path(pid, "maps")).value_or("");
  const size_t label = maps.find(kLabel);
  if (label == std::string::npos) return "";
  const size_t start = label + kLabel.size();
  return maps.substr(start, maps.find(" (deleted)", start) - start);
}

}  // namespace

WhereaboutsMark::WhereaboutsMark(const std::string& text) {
  const Fd file(::memfd_create((std::string(kLabel) + text).c_str(), MFD_CLOEXEC));
  mapping_ = ::mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, file.get(), 0);
}

WhereaboutsMark::~WhereaboutsMark() {
  if (mapping_ != MAP_FAILED) ::munmap(mapping_, 1);
}

WaitingMark::WaitingMark() {
  ::prctl(PR_GET_NAME, name_);
  ::prctl(PR_SET_NAME, kWaitingName);
}

WaitingMark::~WaitingMark() { ::prctl(PR_SET_NAME, name_); }

std::string whereabouts_of(pid_t pid) {
  std::vector<std::string> marks;
  // Not descendants_of(), which reads all of /proc: `jobs` asks for each of thousands.
  for (std::vector<pid_t> pending{pid}; !pending.empty();) {
    const pid_t member = pending.back();
    pending.pop_back();
    const std::string mark = mark_of(member);
    if (!mark.empty() && !contains(marks, mark)) marks.push_back(mark);
    for (const pid_t child : children_of(member)) pending.push_back(child);
  }
  return join_words(marks, ", ");
}

}  // namespace lb::remote
