#include "remote/lbrun/retry.hpp"

#include <sys/mman.h>
#include <sys/wait.h>

#include <system_error>

#include "remote/lbrun/deputy.hpp"
#include "remote/lbrun/spool.hpp"
#include "remote/stand_in/stand_in.hpp"

namespace lb::remote {
namespace {

// The two ends of a cut connection give up within a tick or two of each other, and the far one then
// kills the task. Its successor must not meet it.
constexpr int kPauseMs = 2000;

// Carries the reason for a failure out of the child, which closes every descriptor that it does not
// relay. The status alone would not do: a task may exit with 125 by itself.
class SharedNote {
 public:
  SharedNote()
      : text_(static_cast<char*>(
            ::mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
    if (text_ == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  }
  SharedNote(const SharedNote&) = delete;
  SharedNote& operator=(const SharedNote&) = delete;
  ~SharedNote() { ::munmap(text_, kSize); }

  void write(std::string_view text) const { text.copy(text_, kSize - 1); }
  std::string read() const { return text_; }

 private:
  static constexpr size_t kSize = 4096;
  char* text_;
};

struct Ending {
  int status = 0;
  std::string failure;       // why it was lost, or did not start
  bool interrupted = false;  // someone has asked it to end
};

class Supervisor {
 public:
  Supervisor(const Order& order, const Caller& caller) : order_(order), caller_(caller) {}

  [[noreturn]] void run(int retries) {
    for (int retried = 0;; ++retried) {
      const Ending ending = run_once();
      if (ending.failure.empty()) {
        output_.release();
        end_as(ending.status);
      }
      // After a loss, a machine that was asked for by name may need a while to come back.
      const int status = WEXITSTATUS(ending.status);
      if (retried == retries || ending.interrupted || (status != kStatusLost && retried == 0))
        give_up(ending.failure, status);
      complain(STDERR_FILENO, caller_, order_.command.argv[0],
               ending.failure + "; running it again (" + std::to_string(retried + 1) + " of " +
                   std::to_string(retries) + ')');
      ::poll(nullptr, 0, kPauseMs);
    }
  }

  [[noreturn]] void give_up(const std::string& reason, int status) const {
    const Survey survey = status == kStatusLost ? survey_descriptors({}) : Survey();
    fail_pipeline(caller_, survey.descriptions, STDERR_FILENO, order_.command.argv[0], reason);
    ::_exit(status);
  }

 private:
  Ending run_once() {
    Deputy deputy;
    const SharedNote note;
    output_.rewind();
    input_.rewind();
    const pid_t supervisor = ::getpid();
    if (deputy.fork()) {
      input_.divert();
      output_.divert();
      become(order_, {caller_.name, supervisor, [&](std::string_view reason) {
                        note.write(reason);
                        return true;
                      }});
    }
    std::optional<int> status;
    while (!status) {
      input_.feed();
      status = deputy.attend(input_.interest());
    }
    input_.settle();
    const bool may_be_lost = WIFEXITED(*status) && WEXITSTATUS(*status) >= kStatusLost;
    return {*status, may_be_lost ? note.read() : "", deputy.interruption() != 0};
  }

  const Order& order_;
  const Caller& caller_;
  RepeatedInput input_;
  HeldOutput output_;
};

}  // namespace

void run_with_retries(const Order& order, const Caller& caller, int retries) {
  try {
    Supervisor(order, caller).run(retries);
  } catch (const std::system_error& error) {
    fail_pipeline(caller, {}, STDERR_FILENO, order.command.argv[0], error.what());
    ::_exit(1);
  }
}

}  // namespace lb::remote
