#include "remote/keeper/reception.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <cstring>

#include "remote/files/inspector.hpp"
#include "remote/files/programs.hpp"
#include "remote/files/refresh.hpp"
#include "remote/keeper/hand_over.hpp"
#include "remote/keeper/keeper.hpp"

namespace lb::remote {
namespace {

using planner::PipePlan;
using wire::Description;
using wire::Refusal;
using wire::Verdict;

constexpr wire::Milliseconds kPipePatience = std::chrono::seconds(30);

// The script goes on meanwhile, and may have given the name to another file since the check.
Fd reopen(const Description& file) {
  constexpr int kKeptFlags = O_ACCMODE | O_APPEND | O_SYNC | O_DIRECT | O_PATH;
  Fd fd(::open(file.path.c_str(), (file.flags & kKeptFlags) | O_NOCTTY | O_CLOEXEC));
  struct stat status {};
  return ::fstat(fd.get(), &status) == 0 && status.st_ino == file.inode ? std::move(fd) : Fd();
}

// All that a process keeps from one request to the next.
struct Recollection {
  MountTable mounts;
  LastTask last_task;
};

class Reception {
 public:
  Reception(const MachineDir& dir, Admission admission, Recollection& recollection)
      : dir_(dir),
        last_task_(recollection.last_task),
        admission_(std::move(admission)),
        request_(admission_.request),
        inspector_(dir, recollection.mounts, request_.kernel,
                   [this](auto questions) { return ask(std::move(questions)); }) {}

  // Tells whether this process could receive another request.
  bool run() {
    std::vector<Verdict> verdicts = inspect();
    agree_on_pipes(verdicts);
    if (!wire::settle(verdicts)) {
      refuse(verdicts);
      return true;
    }
    std::vector<Charge> charges = make_charges();
    if (request_.hold && !channel().send(answer(verdicts))) return true;

    const bool alone = charges.size() == 1;
    if (!alone) fork_for_each(charges.size());
    Charge charge = std::move(charges[current_]);
    charges.clear();
    for (wire::Channel& other : admission_.channels) {
      if (&other != &channel()) other = {};
    }
    return launch(std::move(charge)) && alone;
  }

 private:
  // Returns in each child. No keeper may be another's parent, or it would take it for its task's.
  void fork_for_each(size_t count) {
    while (::fork() != 0) {
      if (++current_ == count) ::_exit(0);
    }
    ::setsid();
  }

  wire::Channel& channel() { return admission_.channels[current_]; }
  wire::Message to_origin() const {
    return {{wire::kReceiveManager, dir_.machine()}, admission_.origin};
  }

  wire::Message answer(std::span<const Verdict> verdicts) const {
    wire::Message message = to_origin();
    wire::write_verdicts(message, verdicts);
    return message;
  }

  void refuse(std::span<const Verdict> verdicts) {
    admission_.tokens.clear();
    channel().send(answer(verdicts));
  }

  std::vector<std::string> ask(std::vector<wire::Line> questions) {
    std::vector<std::string> answers(questions.size());
    wire::Message message = to_origin();
    message.add("ASKx").lines = std::move(questions);
    const auto reply = channel().send(message) ? channel().receive() : std::nullopt;
    if (!reply || reply->lines("ANSx").size() != answers.size())
      throw wire::Error("the origin did not answer");
    std::ranges::transform(reply->lines("ANSx"), answers.begin(),
                           [](const auto& line) { return line.word(0); });
    return answers;
  }

  std::vector<Verdict> inspect() {
    const wire::FileClaim directory =
        request_.directory.value_or(wire::FileClaim{wire::FileClaim::Need::kExists, "/"});
    std::string reason = inspector_.check(directory);
    if (reason.empty() && ::chdir(directory.path.c_str()) != 0) {
      reason = in_quotes(directory.path) + " cannot be entered: " + std::strerror(errno);
    }
    if (!reason.empty())
      return wire::refuse_all(request_, Refusal::kDirectory, "the directory " + reason);

    std::vector<Verdict> verdicts;
    for (const wire::TaskRequest& task : request_.tasks) {
      reason = inspector_.check(task);
      verdicts.push_back(
          {task.number, reason.empty() ? std::nullopt : std::optional(Refusal::kFiles), reason});
    }
    return verdicts;
  }

  void agree_on_pipes(std::vector<Verdict>& verdicts) {
    const bool willing = wire::settle(verdicts);
    for (size_t i = 0; i < request_.pipes.size(); ++i) {
      if (!admission_.pipes[i].is_open()) continue;
      admission_.pipes[i].send(
          pipe_message(dir_.machine(), request_.pipes[i], willing ? "ACPT" : "RFUS"));
    }
    for (size_t i = 0; willing && i < request_.pipes.size(); ++i) {
      if (!admission_.pipes[i].is_open()) continue;
      const auto reply = admission_.pipes[i].receive(kPipePatience);
      const wire::Section* pipe = reply ? reply->find("PIPE") : nullptr;
      if (pipe != nullptr && pipe->head.word(1) == "ACPT") continue;
      verdicts = wire::refuse_all(request_, Refusal::kCompanion, pipe_failure(request_.pipes[i]));
      return;
    }
  }

  std::vector<Charge> make_charges() {
    std::vector<Charge> charges(request_.tasks.size());
    for (size_t i = 0; i < charges.size(); ++i) {
      charges[i].task = request_.tasks[i];
      charges[i].token = std::move(admission_.tokens[i]);
    }
    const auto charge = [&](size_t number) -> Charge& {
      return *std::ranges::find(charges, number,
                                [](const Charge& each) { return each.task.number; });
    };
    for (size_t i = 0; i < request_.pipes.size(); ++i) {
      const PipePlan& plan = request_.pipes[i];
      if (plan.kind == PipePlan::Kind::kLocal) {
        Pipe pipe = new_pipe();
        auto [writer, reader] = new_socket_pair();
        charge(plan.task).out = {std::move(pipe.write), wire::Channel(std::move(writer)),
                                 dir_.machine()};
        charge(plan.reader).in = {std::move(pipe.read), wire::Channel(std::move(reader)),
                                  dir_.machine()};
      } else {
        PipeEnd& end =
            plan.kind == PipePlan::Kind::kSource ? charge(plan.task).out : charge(plan.task).in;
        end = {{}, std::move(admission_.pipes[i]), plan.machine};
      }
    }
    return charges;
  }

  bool launch(Charge charge) {
    const auto message = request_.hold ? channel().receive() : std::nullopt;
    if (request_.hold && !message) {
      withdraw(charge);
      return true;
    }
    charge.launch = message ? wire::read_launch(*message) : std::move(admission_.launch);

    wire::Started started{inspector_.same_kernel()};
    Verdict verdict{charge.task.number, std::nullopt, reopen_files(charge, started)};
    if (!verdict.reason.empty()) {
      verdict.refusal = Refusal::kFiles;
      charge.token.reset();
      refuse({&verdict, 1});
      return true;
    }
    if (!started.same_kernel) refresh_command(charge.task.argv);
    wire::Message reply = answer({&verdict, 1});
    wire::write_started(reply, started);
    // The task starts only after ACPT has left, so a request that ends unanswered has not run.
    charge.acceptance = wire::encode(reply);
    charge.refusal = [&](const std::string& reason) {
      const Verdict refused{verdict.task, Refusal::kSoft, reason};
      return wire::encode(answer({&refused, 1}));
    };
    SignalQueue signals;
    if (!keep(std::move(charge), std::move(channel()), signals, last_task_)) ::_exit(0);
    while (const auto late = signals.next()) {
      if (late->ssi_signo == SIGTERM) ::_exit(0);
    }
    return true;
  }

  // The stage will not run, as when its redirection has failed. Its reader gets an honest end.
  static void withdraw(Charge& charge) {
    if (!charge.out.far.is_open()) return;
    Link link(std::move(charge.out.far));
    link.send({FrameKind::kEnd});
    link.flush();
  }

  // Returns the reason to refuse, or "".
  std::string reopen_files(Charge& charge, wire::Started& started) {
    for (size_t i = 0; i < charge.launch.descriptions.size(); ++i) {
      const Description& file = charge.launch.descriptions[i];
      if (file.kind != Description::Kind::kFile) continue;
      const bool shared =
          inspector_.check({wire::FileClaim::Need::kSame, file.path, file.device, file.inode})
              .empty();
      if (Fd fd = shared ? reopen(file) : Fd()) {
        ::lseek(fd.get(), file.offset, SEEK_SET);
        charge.files[i] = std::move(fd);
      } else if (charge.launch.must_be_exact && (file.flags & O_ACCMODE) != O_WRONLY) {
        return "its input " + in_quotes(file.path) + " is not shared";
      } else if (charge.launch.must_be_exact && contains(file.numbers, STDOUT_FILENO) &&
                 leaves_holes(charge.task.argv)) {
        return "its output " + in_quotes(file.path) + " is not shared";
      } else {
        started.relayed_files.push_back(i);
      }
    }
    return "";
  }

  const MachineDir& dir_;
  LastTask& last_task_;
  Admission admission_;
  const wire::Request& request_;
  Inspector inspector_;
  size_t current_ = 0;  // the task that this process will keep
};

// Leaves the daemon's descriptors, session and signal handlers behind.
void leave_daemon(const Admission& admission, int line) {
  std::vector<int> kept = {line};
  for (const wire::Channel& channel : admission.channels) kept.push_back(channel.fd());
  for (const wire::Channel& pipe : admission.pipes) kept.push_back(pipe.fd());
  for (const Fd& token : admission.tokens) kept.push_back(token.get());
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGCHLD}) std::signal(signal, SIG_DFL);
  close_all_but(kept);
  ::setsid();
  // So that whoever looks for lbrm in ps, in order to restart it, does not find the keepers.
  ::prctl(PR_SET_NAME, kKeeperName.data());
  const std::span<char> called(program_invocation_name, std::strlen(program_invocation_name));
  std::ranges::fill(called, ' ');
  kKeeperName.copy(called.data(), called.size());
}

}  // namespace

void receive_tasks(const MachineDir& dir, Admission admission, Fd line) {
  leave_daemon(admission, line.get());
  Recollection recollection;
  try {
    for (std::optional next(std::move(admission)); next; next = await_hand_over(line.get())) {
      // An idle keeper must not hold on to a mount.
      if (!Reception(dir, std::move(*next), recollection).run() || !line || ::chdir("/") != 0)
        break;
    }
  } catch (const std::exception&) {
    // Nothing has started, and the origin learns that from the connection's end.
    ::_exit(1);
  }
  ::_exit(0);
}

wire::Message pipe_message(const std::string& here, const PipePlan& pipe,
                           std::string_view verdict) {
  wire::Message message({wire::kReceiveManager, here}, {wire::kReceiveManager, pipe.machine});
  message.add("PIPE", pipe.rendezvous, verdict);
  return message;
}

std::string pipe_failure(const PipePlan& pipe) {
  return "the pipe " + std::string(pipe.kind == PipePlan::Kind::kSource ? "to " : "from ") +
         pipe.machine + " could not be established";
}

}  // namespace lb::remote
