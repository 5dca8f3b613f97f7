// Stands in for libFuzzer in other builds: tries each file of the given folders once.
#include <cstdint>
#include <cstdio>

#include "base/io.hpp"
#include "base/paths.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

int main(int argc, char** argv) {
  int taken = 0;
  for (int i = 1; i < argc; ++i) {
    for (const std::string& name : lb::list_directory(argv[i])) {
      const std::string input = lb::read_file(lb::path_from(argv[i], name)).value();
      taken +=
          LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(input.data()), input.size()) == 0;
    }
  }
  std::printf("%d inputs\n", taken);
  return taken > 0 ? 0 : 1;
}
