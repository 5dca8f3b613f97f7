#include "daemons/lbc/pool/home_probe.hpp"

#include <cstdlib>
#include <ctime>

#include "base/fd.hpp"
#include "base/paths.hpp"

namespace lb::daemons {
namespace {

constexpr std::string_view kPrefix = ".lbsh-up-probe-";

// Of an lbc that was interrupted.
void remove_stale(const std::string& home) {
  constexpr time_t kLongestUse = time_t{15} * 60;
  for (const std::string& name : list_directory(home)) {
    const auto status = name.starts_with(kPrefix) ? status_of(path_from(home, name)) : std::nullopt;
    if (status && status->st_mtime < std::time(nullptr) - kLongestUse)
      ::unlink(path_from(home, name).c_str());
  }
}

}  // namespace

HomeProbe::HomeProbe() {
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home != '/') return;
  remove_stale(home);
  path_ = path_from(home, kPrefix) + "XXXXXX";
  if (!Fd(::mkstemp(path_.data()))) path_.clear();
}

HomeProbe::~HomeProbe() { ::unlink(path_.c_str()); }

}  // namespace lb::daemons
