#include "remote/stand_in/survey.hpp"

#include <fcntl.h>
#include <linux/kcmp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "base/descriptors.hpp"
#include "base/paths.hpp"
#include "base/processes.hpp"
#include "remote/files/programs.hpp"
#include "remote/files/system.hpp"
#include "remote/terminal/terminal_modes.hpp"

namespace lb::remote {
namespace {

using wire::Description;
using Kind = Description::Kind;

constexpr off_t kLargestText = 4 << 20;

bool is_stream_socket(int fd) {
  int type = 0;
  socklen_t size = sizeof type;
  return ::getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM;
}

// Whether two descriptors of one file share their offset. Some sandboxes forbid asking.
bool share_offset(int one, int other) {
  const long order = ::syscall(SYS_kcmp, ::getpid(), ::getpid(), KCMP_FILE, one, other);
  return order >= 0 ? order == 0 : ::lseek(one, 0, SEEK_CUR) == ::lseek(other, 0, SEEK_CUR);
}

class Surveyor {
 public:
  explicit Surveyor(const Plumbing& plumbing) : plumbing_(plumbing) {}

  void add(int fd) {
    struct stat status {};
    if (::fstat(fd, &status) != 0) return;
    Description description{Kind::kOutput, {fd},         ::fcntl(fd, F_GETFL), 0, "",
                            status.st_dev, status.st_ino};
    classify(description, status);
    const bool seekable = S_ISREG(status.st_mode) || S_ISDIR(status.st_mode);
    for (Description& known : survey_.descriptions) {
      if (belong_together(known, description, seekable)) return known.numbers.push_back(fd);
    }
    survey_.descriptions.push_back(std::move(description));
  }

  Survey finish() {
    for (Description& description : survey_.descriptions) settle_file(description);
    if (!survey_.terminal) {
      const Fd terminal = open_controlling_terminal();
      if (terminal) survey_.terminal = terminal_state(terminal.get());
    }
    return std::move(survey_);
  }

 private:
  void doubt(int fd, std::string_view what) {
    if (survey_.inexact.empty())
      survey_.inexact = "descriptor " + std::to_string(fd) + " is " + std::string(what);
  }

  static bool belong_together(const Description& one, const Description& other, bool seekable) {
    if (one.kind != other.kind || one.device != other.device || one.inode != other.inode)
      return false;
    if (!seekable) return one.kind == Kind::kOutput || one.flags == other.flags;
    return (one.flags & other.flags & O_APPEND) != 0 ||
           (one.flags == other.flags && share_offset(one.numbers[0], other.numbers[0]));
  }

  void classify(Description& description, const struct stat& status) {
    const int fd = description.numbers[0];
    if (auto device = universal_device(status)) {
      description.kind = Kind::kDevice;
      description.path = *device;
    } else if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) {
      description.kind = Kind::kFile;
    } else if (S_ISCHR(status.st_mode) && adopt_terminal(fd)) {
      description.kind = Kind::kTerminal;
    } else {
      if (!S_ISFIFO(status.st_mode) && !is_stream_socket(fd))
        doubt(fd, "a device or a special file");
      description.kind = stream_kind(description, S_ISFIFO(status.st_mode));
    }
  }

  bool adopt_terminal(int fd) {
    const auto device = terminal_device(fd);
    if (!device || (survey_.terminal && *device != terminal_)) return false;
    terminal_ = *device;
    survey_.terminal = terminal_state(fd);
    return true;
  }

  Kind stream_kind(const Description& description, bool is_pipe) {
    const int fd = description.numbers[0];
    const int access = description.flags & O_ACCMODE;
    if (access == O_RDWR && fd > STDERR_FILENO) {
      doubt(fd, "a socket or pipe that is open both ways");
      return Kind::kDuplex;
    }
    if (wire::relayed_kind(description) == Kind::kMetered) {
      if (!is_pipe || description.inode != plumbing_.pipe_in) return Kind::kMetered;
      return plumbing_.direct_in ? Kind::kPipeIn : Kind::kInput;
    }
    if (!is_pipe) return Kind::kOutput;
    if (description.inode == plumbing_.pipe_out && plumbing_.direct_out) return Kind::kPipeOut;
    return (events_now(fd, 0) & POLLERR) != 0 ? Kind::kBroken : Kind::kOutput;
  }

  bool is_own(const Description& file) const {
    return std::ranges::any_of(file.numbers,
                               [&](int fd) { return contains(plumbing_.opened, fd); });
  }

  // Only the origin's kernel can keep an offset right that others move too, or append safely.
  bool is_relayed_output(const Description& file) const {
    if (wire::relayed_kind(file) != Kind::kOutput) return false;
    if ((file.flags & O_APPEND) != 0) return true;
    if (is_own(file)) return false;
    return (file.flags & O_ACCMODE) == O_WRONLY || file.numbers[0] <= STDERR_FILENO;
  }

  void settle_file(Description& file) {
    if (file.kind != Kind::kFile) return;
    const int fd = file.numbers[0];
    // NFS sends a file's unwritten data to the server whenever a descriptor of it is closed.
    if ((file.flags & O_ACCMODE) != O_RDONLY) duplicate(fd).reset();
    if (is_relayed_output(file) || contains(plumbing_.state, fd)) {
      file.kind = wire::relayed_kind(file);
      return;
    }
    file.offset = std::max<off_t>(::lseek(fd, 0, SEEK_CUR), 0);
    file.path = read_link(descriptor_path(fd)).value_or("");
    if (is_kernel_path(file.path)) {
      doubt(fd, in_quotes(file.path) + ", which belongs to this machine's kernel");
      file.kind = wire::relayed_kind(file);
    } else if (wire::relayed_kind(file) == Kind::kMetered) {
      take_text(file);
    } else if (!is_own(file)) {
      doubt(fd, "an inherited file that is open both ways");
    }
  }

  void take_text(Description& file) {
    const int fd = file.numbers[0];
    struct stat status {};
    ::fstat(fd, &status);
    if (!S_ISREG(status.st_mode) || status.st_nlink > 0 || status.st_size > kLargestText) return;
    std::string text(status.st_size, '\0');
    if (::pread(fd, text.data(), text.size(), 0) != status.st_size) return;
    if (!file.path.starts_with("/memfd:")) doubt(fd, "a deleted file");
    file.kind = Kind::kText;
    file.path = std::move(text);
  }

  const Plumbing& plumbing_;
  Survey survey_;
  unsigned terminal_ = 0;
};

// As /dev/fd/3, a file can be emptied and rewound. The pipe that may stand for it cannot.
bool is_reopened_by_name(const Description& file, const wire::TaskRequest& task) {
  const auto is_named = [&](int number) {
    return number > STDERR_FILENO && std::ranges::any_of(task.argv, [&](const std::string& word) {
             return word.ends_with("/fd/" + std::to_string(number));
           });
  };
  struct stat status {};
  return (file.flags & O_ACCMODE) != O_RDONLY && std::ranges::any_of(file.numbers, is_named) &&
         ::fstat(file.numbers[0], &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

Survey survey_descriptors(const Plumbing& plumbing) {
  const auto numbers = open_descriptors();
  if (!numbers) return {.inexact = "its descriptors cannot be listed", .complete = false};
  Surveyor surveyor(plumbing);
  for (const int fd : *numbers) {
    if (::fcntl(fd, F_GETFD) == 0 && !contains(plumbing.replaced, fd)) surveyor.add(fd);
  }
  return surveyor.finish();
}

std::string objection_to(const Survey& survey, const wire::TaskRequest& task) {
  for (const Description& output : survey.descriptions) {
    if (is_reopened_by_name(output, task)) return "it opens a file anew by its descriptor's name";
    if (output.kind != Kind::kOutput) continue;
    if (contains(output.numbers, STDOUT_FILENO) && ::lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0 &&
        leaves_holes(task.argv))
      return "it leaves holes in its output";
    // cat and grep refuse to read the file that they write, but could not tell behind a pipe.
    const auto is_output = [&](const auto& file) {
      return file.device == output.device && file.inode == output.inode;
    };
    if (const auto claim = std::ranges::find_if(task.claims, is_output); claim != task.claims.end())
      return in_quotes(claim->path) + " is also its output";
    for (const Description& input : survey.descriptions) {
      if (input.kind == Kind::kFile && is_output(input)) return "its input is also its output";
    }
  }
  return survey.inexact;
}

}  // namespace lb::remote
