#pragma once

#include <string>

namespace lb::daemons {

// An empty file with a new name in the home directory, for the hosts to look for.
class HomeProbe {
 public:
  HomeProbe();
  HomeProbe(const HomeProbe&) = delete;
  HomeProbe& operator=(const HomeProbe&) = delete;
  ~HomeProbe();

  // Empty if it could not be made.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace lb::daemons
