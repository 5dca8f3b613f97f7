// The calls that run something.
#include <fcntl.h>
#include <sys/wait.h>

#include <memory>

#include "base/descriptors.hpp"
#include "base/io.hpp"
#include "base/words.hpp"
#include "remote/liblb/boundary.hpp"
#include "remote/liblb/child.hpp"
#include "remote/liblb/lb.h"
#include "remote/pool/machine_dir.hpp"
#include "remote/stand_in/stand_in.hpp"

using namespace lb;
using namespace lb::library;

namespace {

// Under the name sh it keeps to POSIX, as the shell of system(3) does.
Child shell_for(const char* command) {
  require(command != nullptr, "there is no command");
  return {"lbsh", {"sh", "-c", "--", command}};
}

Child lbrun_for(char* const argv[], const lb_options& options) {
  require(options.retries >= 0 && options.retries <= 1000, "retries must be from 0 to 1000");
  // The pool is the caller's, whatever the command's environment and directory.
  Child child{"lbrun",
              {"lbrun", "--dir", remote::pool_folder_from_environment()},
              {},
              options.directory,
              options.environment};
  if (options.on != nullptr) child.argv.insert(child.argv.end(), {"--on", options.on});
  if (options.movable != 0) child.argv.emplace_back("--movable");
  child.argv.insert(child.argv.end(), {"--retry", std::to_string(options.retries), "--"});
  for (std::string& word : words_of(argv)) child.argv.push_back(std::move(word));
  int number = 0;
  for (const int fd : {options.in, options.out, options.err}) {
    if (fd != 0) child.descriptors.emplace_back(fd, number);
    ++number;
  }
  return child;
}

lb_options given(const lb_options* options) { return options != nullptr ? *options : lb_options(); }

Pipe new_pipe() {
  auto pipe = make_pipe();
  if (!pipe) fail_with_errno("cannot make a pipe");
  return std::move(*pipe);
}

}  // namespace

int lb_system(const char* command) {
  return guarded(-1, [&] {
    return command == nullptr ? int{is_installed("lbsh")} : start_and_wait(shell_for(command));
  });
}

// The pipe's owner, who gets no signal without O_ASYNC, remembers the child. So no list is needed.
FILE* lb_popen(const char* command, const char* mode) {
  return guarded<FILE*>(nullptr, [&] {
    constexpr std::string_view kModes[] = {"r", "re", "w", "we"};
    require(mode != nullptr && contains(kModes, mode), "the mode must be r or w");
    const bool reads = *mode == 'r';
    Child child = shell_for(command);
    Pipe pipe = new_pipe();
    Fd& ours = reads ? pipe.read : pipe.write;
    child.descriptors = {{(reads ? pipe.write : pipe.read).get(), reads ? 1 : 0}};
    std::unique_ptr<FILE, int (*)(FILE*)> stream(::fdopen(ours.get(), mode), std::fclose);
    if (!stream) fail_with_errno("cannot make a stream");
    const int fd = ours.release();
    ::fcntl(fd, F_SETOWN, start(child));
    return stream.release();
  });
}

int lb_pclose(FILE* stream) {
  return guarded(-1, [&] {
    require(stream != nullptr, "there is no stream");
    const pid_t child = ::fcntl(::fileno(stream), F_GETOWN);
    std::fclose(stream);
    if (child <= 0) throw Failure{ECHILD, "the stream has no child to wait for"};
    return wait_for(child);
  });
}

pid_t lb_spawn(char* const argv[], const lb_options* options) {
  return guarded(-1, [&] { return start(lbrun_for(argv, given(options))); });
}

int lb_wait(pid_t child) {
  return guarded(-1, [&] {
    require(child > 0, "that is no child's process id");
    return wait_for(child);
  });
}

int lb_run(char* const argv[], const lb_options* options) {
  return guarded(-1, [&] { return start_and_wait(lbrun_for(argv, given(options))); });
}

pid_t lb_send(const char* machine, char* const argv[], const lb_options* options) {
  return guarded(-1, [&] {
    lb_options pinned = given(options);
    require(machine != nullptr && *machine != '\0', "there is no machine's name");
    require(pinned.retries == 0 && pinned.movable == 0, "lb_send neither retries nor moves");
    pinned.on = machine;
    Child child = lbrun_for(argv, pinned);
    Pipe report = new_pipe();
    // A number that the caller has no other use for, and that is not a standard one.
    if (report.write.get() <= STDERR_FILENO) report.write = duplicate_high(report.write.get());
    child.descriptors.emplace_back(report.write.get(), report.write.get());
    child.argv.insert(child.argv.begin() + 1, {"--report", std::to_string(report.write.get())});
    const pid_t pid = start(child);
    report.write.reset();
    std::string refusal;
    append_all(report.read.get(), refusal);
    if (refusal.empty()) return pid;
    const int status = wait_for(pid);
    const bool lost = WIFEXITED(status) && WEXITSTATUS(status) == remote::kStatusLost;
    throw Failure{lost ? ECONNRESET : ECONNREFUSED, refusal};
  });
}
