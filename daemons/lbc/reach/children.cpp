#include "daemons/lbc/reach/children.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include <csignal>
#include <list>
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

class Running {
 public:
  Running(boost::asio::io_context& context, const Errand& errand, std::chrono::seconds limit,
          Outcome& outcome)
      : child_(launch(context, errand.argv, scratch_file(errand.input).get(), output_.get(),
                      errors_.get())),
        ending_(open_process(child_.id())),
        limit_(limit),
        outcome_(outcome) {}

  pollfd ending() const { return {ending_.get(), POLLIN, 0}; }
  wire::Milliseconds left() const {
    const auto left = std::chrono::ceil<wire::Milliseconds>(began_ + limit_ - wire::Clock::now());
    return std::max(left, wire::Milliseconds(0));
  }

  // Tells whether it is over, and has its outcome.
  bool settle(bool has_ended) {
    if (has_ended) {
      outcome_ = {child_.wait(), contents_of(output_), contents_of(errors_)};
    } else if (left().count() == 0) {
      for (const pid_t process : descendants_of(child_.id())) ::kill(process, SIGKILL);
      child_.terminate();
      outcome_ = {1, "", "no answer within " + std::to_string(limit_.count()) + " seconds"};
    } else {
      return false;
    }
    return true;
  }

 private:
  Fd output_ = scratch_file("");
  Fd errors_ = scratch_file("");
  process::process child_;
  Fd ending_;
  wire::Clock::time_point began_ = wire::Clock::now();
  std::chrono::seconds limit_;
  Outcome& outcome_;
};

}  // namespace

std::string Outcome::complaint() const {
  std::vector<std::string> lines;
  for (const std::string_view line : split_words(errors, "\r\n"))
    lines.push_back(printable(line.substr(line.starts_with("lbc: ") ? 5 : 0)));
  return lines.empty() ? "it failed with status " + std::to_string(status)
                       : join_words(lines, "; ");
}

std::vector<Outcome> run_errands(const std::vector<Errand>& errands, std::chrono::seconds limit,
                                 size_t at_once) {
  remote::raise_descriptor_limit();
  boost::asio::io_context context;
  std::vector<Outcome> outcomes(errands.size());
  std::list<Running> running;
  for (size_t next = 0; next < errands.size() || !running.empty();) {
    for (; next < errands.size() && running.size() < at_once; ++next)
      running.emplace_back(context, errands[next], limit, outcomes[next]);
    std::vector<pollfd> endings;
    for (const Running& each : running) endings.push_back(each.ending());
    ::poll(endings.data(), endings.size(), static_cast<int>(running.front().left().count()));
    auto ending = endings.begin();
    running.remove_if([&](Running& each) { return each.settle(ending++->revents != 0); });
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
