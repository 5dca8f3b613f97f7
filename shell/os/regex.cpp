#include "shell/os/regex.hpp"

#include <utility>
#include <vector>

namespace lb::shell {

Regex::Regex(const std::string& source, bool ignores_case) {
  if (const int code =
          ::regcomp(&compiled_, source.c_str(), REG_EXTENDED | (ignores_case ? REG_ICASE : 0))) {
    char message[128];
    ::regerror(code, &compiled_, message, sizeof message);
    error_ = message;
  }
}

Regex::~Regex() {
  if (error_.empty()) ::regfree(&compiled_);
}

bool Regex::search(const std::string& text,
                   const std::function<void(std::string_view)>& take) const {
  std::vector<regmatch_t> groups(compiled_.re_nsub + 1);
  if (::regexec(&compiled_, text.c_str(), groups.size(), groups.data(), 0) != 0) return false;
  for (const regmatch_t& group : groups) {
    take(group.rm_so < 0 ? ""
                         : std::string_view(text).substr(group.rm_so, group.rm_eo - group.rm_so));
  }
  return true;
}

const Regex& RegexCache::get(const std::string& source, bool utf8, bool ignores_case) {
  constexpr size_t kMostEntries = 64;
  const std::pair settings(utf8, ignores_case);
  if (std::exchange(settings_, settings) != settings || entries_.size() > kMostEntries)
    entries_.clear();
  return entries_.try_emplace(source, source, ignores_case).first->second;
}

}  // namespace lb::shell
