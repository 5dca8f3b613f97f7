#include "base/extend_file.hpp"

#include <cerrno>
#include <tuple>

#include "base/io.hpp"

namespace lb {

bool extend_file(int fd, std::string_view bytes) {
  const off_t size = ::lseek(fd, 0, SEEK_END);
  if (write_all(fd, bytes)) return true;
  const int cause = errno;
  std::ignore = ::ftruncate(fd, size);
  errno = cause;
  return false;
}

}  // namespace lb
