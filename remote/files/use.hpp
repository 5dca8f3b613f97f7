#pragma once

#include <string>

namespace lb::remote {

// What a command does with a path.
enum class Use {
  kSearched,  // reads it if it is there
  kIncluded,  // the same, for one of many files in a folder
  kRead,      // names it, so it may also be a file to come
  kRun,
  kWritten,
  kOriginal,  // may write it, or show its times: no copy will do
};

struct UsedPath {
  std::string path;
  Use use;
};

}  // namespace lb::remote
