#include "daemons/lbc/children.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include <csignal>
#include <system_error>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/stdio.hpp>

#include "base/io.hpp"
#include "base/processes.hpp"
#include "base/words.hpp"
#include "remote/relay/process_state.hpp"
#include "remote/wire/socket.hpp"

namespace lb::daemons {
namespace {

namespace process = boost::process::v2;

// Files in memory stand for pipes, so that no child can block on lbc, nor lbc on a child's child.
Fd scratch_file(std::string_view contents) {
  Fd file(::memfd_create("lbc", MFD_CLOEXEC));
  if (!write_all(file.get(), contents))
    throw std::system_error(errno, std::generic_category(), "memfd");
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::string contents_of(const Fd& file) {
  return read_file(descriptor_path(file.get())).value_or("");
}

process::process launch(boost::asio::io_context& context, const std::vector<std::string>& argv,
                        int in, int out, int err) {
  if (::access(argv[0].c_str(), X_OK) != 0)
    throw std::system_error(errno, std::generic_category(), argv[0]);
  const std::vector<std::string> arguments(argv.begin() + 1, argv.end());
  return process::process(context, argv[0], arguments, process::process_stdio{in, out, err});
}

}  // namespace

std::string Outcome::complaint() const {
  std::vector<std::string> lines;
  for (const std::string_view line : split_words(errors, "\r\n"))
    lines.push_back(printable(line.substr(line.starts_with("lbc: ") ? 5 : 0)));
  return lines.empty() ? "it failed with status " + std::to_string(status)
                       : join_words(lines, "; ");
}

std::vector<Outcome> run_errands(const std::vector<Errand>& errands, std::chrono::seconds limit) {
  struct Running {
    Fd output;
    Fd errors;
    process::process child;
  };
  remote::raise_descriptor_limit();
  boost::asio::io_context context;
  std::vector<Running> running;
  running.reserve(errands.size());
  for (const Errand& errand : errands) {
    Fd output = scratch_file("");
    Fd errors = scratch_file("");
    auto child =
        launch(context, errand.argv, scratch_file(errand.input).get(), output.get(), errors.get());
    running.push_back({std::move(output), std::move(errors), std::move(child)});
  }

  const auto deadline = wire::Clock::now() + limit;
  std::vector<Outcome> outcomes;
  for (Running& each : running) {
    const auto left = std::chrono::ceil<wire::Milliseconds>(deadline - wire::Clock::now());
    if (wire::wait_for(open_process(each.child.id()).get(), POLLIN, left)) {
      outcomes.push_back({each.child.wait(), contents_of(each.output), contents_of(each.errors)});
    } else {
      for (const pid_t process : descendants_of(each.child.id())) ::kill(process, SIGKILL);
      each.child.terminate();
      outcomes.push_back({1, "", "no answer within " + std::to_string(limit.count()) + " seconds"});
    }
  }
  return outcomes;
}

Fd start_in_background(const std::vector<std::string>& argv, const std::string& log) {
  const Fd nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Fd output(::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!output) throw std::system_error(errno, std::generic_category(), log);
  boost::asio::io_context context;
  auto child = launch(context, argv, nothing.get(), output.get(), output.get());
  Fd ending = open_process(child.id());
  child.detach();
  return ending;
}

}  // namespace lb::daemons
