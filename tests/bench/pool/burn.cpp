// burn MILLISECONDS | FILE: a job that takes so much CPU time in all, or a millisecond for each
// kilobyte of the file.
#include <sys/stat.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  struct stat file {};
  const double milliseconds = ::stat(argv[1], &file) == 0 ? static_cast<double>(file.st_size) / 1000
                                                          : std::strtod(argv[1], nullptr);
  volatile uint64_t state = 0;
  while (static_cast<double>(std::clock()) < milliseconds * CLOCKS_PER_SEC / 1000) {
    for (int round = 0; round < 10'000; ++round) state = state * 3 + 1;
  }
  return 0;
}
