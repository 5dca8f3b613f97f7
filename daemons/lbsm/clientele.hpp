#pragma once

#include <unordered_map>

#include "daemons/common/server.hpp"
#include "daemons/lbsm/local_task.hpp"
#include "daemons/policy/scheduler.hpp"

namespace lb::daemons {

// The processes that wait for their turn, run a task, or stand in for one. It turns what they say,
// and their ends, into the scheduler's events.
class Clientele {
 public:
  struct Handlers {
    std::function<void(const Lesson&)> on_lesson;
    std::function<void(uint32_t short_hash, uint64_t input_bytes)> on_brief_task;
    Action on_change;  // a slot may have come free
  };

  Clientele(EventLoop& loop, Scheduler& scheduler, Handlers handlers)
      : loop_(loop), scheduler_(scheduler), handlers_(std::move(handlers)) {}

  void on_waiting(Session& session, const std::string& job, wire::Message reply);
  void on_grant(const Grant& grant);
  bool is_waiting(const std::string& job) const { return waiters_.contains(job); }
  void on_start(Session& session, pid_t pid, const Ticket& ticket, const planner::Task& task,
                Clock::time_point started);
  void on_activity(Session& session, const Activity& activity);
  void on_done(Session& session, const Ending& ending);
  void on_hangup(Session& session);
  // A stopped process cannot take its turn, and must not keep it from the next.
  void pass_over_stopped();

 private:
  struct Client {
    Session* session = nullptr;
    wire::Message reply;
    std::string job;  // that it waits for, or has been granted and has not started
    Clock::time_point granted_at;
    std::optional<Ticket> task;  // for which it stands in
  };

  void forget_job(Client& client);
  void end(const Ticket& ticket, const Ending& ending);
  void follow_local(pid_t pid, const Ticket& ticket, const planner::Task& task,
                    Clock::time_point started);

  EventLoop& loop_;
  Scheduler& scheduler_;
  Handlers handlers_;
  std::unordered_map<Session*, Client> clients_;
  std::unordered_map<std::string, Client*> waiters_;
  std::set<Client*> called_;  // granted, and yet to start
  std::map<Ticket, LocalTask> local_tasks_;
};

}  // namespace lb::daemons
