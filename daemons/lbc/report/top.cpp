// lbc top.
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>

#include <cmath>
#include <ctime>

#include "base/io.hpp"
#include "daemons/lbc/reach/hosts.hpp"
#include "daemons/lbc/report/reports.hpp"
#include "daemons/lbc/report/table.hpp"
#include "remote/relay/signals.hpp"

namespace lb::daemons {
namespace {

std::string load_bar(const MachineReport& report, bool loopback) {
  constexpr double kWidth = 20;
  // The machines of a loopback pool share their CPUs, and so report none as busy.
  const double busy = loopback ? static_cast<double>(report.tasks) : report.load->busy;
  const double share = std::min(busy / std::max(report.load->ncpus, 0.01), 1.0);
  std::string bar(static_cast<size_t>(std::lround(share * kWidth)), '#');
  bar.resize(static_cast<size_t>(kWidth), '.');
  return fmt::format("[{}] {:3.0f}%", bar, share * 100);
}

std::string picture(const std::vector<MachineReport>& reports, bool loopback) {
  Table machines({"MACHINE", "STATE", "LOAD", ">CPUS", ">LA1", ">TASKS"});
  Table tasks({"MACHINE", "USER", "FROM", ">TIME", "COMMAND"});
  for (const MachineReport& report : reports) {
    if (const auto& load = report.load) {
      machines.add({report.name, report.state(), load_bar(report, loopback),
                    fmt::format("{:g}", load->ncpus), fmt::format("{:.2f}", load->la1),
                    std::to_string(report.tasks)});
    } else {
      machines.add({report.name, report.state()});
    }
    for (const RunningTask& task : report.running) {
      tasks.add({report.name, task.user, task.origin,
                 fmt::format("{}:{:02}", task.seconds / 60, task.seconds % 60),
                 join_words(task.words)});
    }
  }
  return machines.text() + '\n' + tasks.text();
}

// The terminal's second screen, with keys that need no Enter.
class Screen {
 public:
  Screen() : has_keys_(::tcgetattr(STDIN_FILENO, &before_) == 0) {
    termios modes = before_;
    modes.c_lflag &= ~(ICANON | ECHO);
    modes.c_cc[VMIN] = 1;
    if (has_keys_) ::tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    write_all(STDOUT_FILENO, "\x1b[?1049h\x1b[?7l");
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen() {
    write_all(STDOUT_FILENO, "\x1b[?7h\x1b[?1049l");
    if (has_keys_) ::tcsetattr(STDIN_FILENO, TCSANOW, &before_);
  }

  static void show(std::string_view text) {
    winsize size{};
    ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    std::string frame = "\x1b[H";
    for (int rows = size.ws_row > 1 ? size.ws_row - 1 : 23; rows > 0 && !text.empty(); --rows) {
      const size_t end = text.find('\n');
      frame += "\x1b[2K" + std::string(text.substr(0, end + 1));
      text.remove_prefix(end + 1);
    }
    write_all(STDOUT_FILENO, frame + "\x1b[J");
  }

  // False if the user has had enough.
  bool pause() {
    constexpr int kPeriodMs = 1000;
    pollfd set[] = {{has_keys_ ? STDIN_FILENO : -1, POLLIN, 0}, {signals_.fd(), POLLIN, 0}};
    ::poll(set, 2, kPeriodMs);
    while (const auto signal = signals_.next()) {
      if (signal->ssi_signo != SIGWINCH && signal->ssi_signo != SIGCONT) return false;
    }
    char key = 0;
    return set[0].revents == 0 || (::read(STDIN_FILENO, &key, 1) == 1 && key != 'q' && key != 'Q');
  }

 private:
  remote::SignalQueue signals_;
  termios before_{};
  bool has_keys_;
};

}  // namespace

int show_top(const std::string& pool, bool once, bool as_json) {
  const Roster roster = required_roster(pool);
  const auto look = [&] { return gather_reports(pool, roster_or_empty(pool), Detail::kTasks); };
  if (as_json) {
    print_json(look(), Detail::kTasks);
  } else if (once || ::isatty(STDOUT_FILENO) == 0) {
    fmt::print("{}", picture(look(), roster.loopback));
  } else {
    Screen screen;
    do {
      const std::string body = picture(look(), roster.loopback);
      Screen::show(date_text(std::time(nullptr), "%T") + "  q quits\n\n" + body);
    } while (screen.pause());
  }
  return 0;
}

}  // namespace lb::daemons
