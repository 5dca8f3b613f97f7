#include "daemons/lbsm/clientele.hpp"

#include <utility>

#include "base/processes.hpp"
#include "planner/signature.hpp"

namespace lb::daemons {

void Clientele::on_waiting(Session& session, const std::string& job, wire::Message reply) {
  Client& client = clients_[&session];
  if (client.job != job) forget_job(client);
  called_.erase(&client);
  client = {&session, std::move(reply), job, {}, std::move(client.task)};
  waiters_[job] = &client;
}

void Clientele::on_grant(const Grant& grant) {
  const auto waiter = waiters_.extract(grant.job);
  if (!waiter) return;
  Client& client = *waiter.mapped();
  client.granted_at = Clock::now();
  called_.insert(&client);
  wire::write_placements(client.reply, grant.placements);
  client.session->send(client.reply);
}

void Clientele::forget_job(Client& client) {
  const auto waiter = waiters_.find(client.job);
  const bool is_waiting = waiter != waiters_.end() && waiter->second == &client;
  const bool was_called = called_.erase(&client) > 0 && waiter == waiters_.end();
  if (is_waiting) waiters_.erase(waiter);
  if (is_waiting || was_called) scheduler_.on_withdrawal(client.job, Clock::now());
  client.job.clear();
}

void Clientele::on_start(Session& session, pid_t pid, const Ticket& ticket,
                         const planner::Task& task, Clock::time_point started) {
  if (const auto found = clients_.find(&session); found != clients_.end()) {
    if (called_.erase(&found->second) > 0) found->second.job.clear();
    if (found->second.task) on_hangup(session);
  }
  local_tasks_.erase(ticket);
  scheduler_.on_start(ticket, task, Clock::now());
  if (task.machine == wire::kLocal) return follow_local(pid, ticket, task, started);
  clients_[&session].task = ticket;
}

void Clientele::follow_local(pid_t pid, const Ticket& ticket, const planner::Task& task,
                             Clock::time_point started) {
  const uint32_t hash = planner::short_hash(task.words[0], std::span(task.words).subspan(1));
  const auto on_end = [this, ticket, hash](const Ending& ending) {
    const Ledger::Entry* entry = scheduler_.ledger().find(ticket);
    // No task uses more CPU time than has passed, unless it is too long to count here anyway.
    if (entry != nullptr && ending.usage && (!ending.failed || entry->profile.input_bytes == 0) &&
        static_cast<double>(ending.usage->wall_us) < kTooShort * 1e6)
      handlers_.on_brief_task(hash, entry->profile.input_bytes);
    local_tasks_.erase(ticket);
    end(ticket, ending);
  };
  Fd process = open_process(pid);
  if (!process) return on_end(LocalTask::unseen(started));
  const auto on_activity = [this, ticket](const Activity& activity) {
    scheduler_.on_activity(ticket, activity, Clock::now());
    handlers_.on_change();
  };
  local_tasks_.try_emplace(ticket, loop_, pid, std::move(process), started,
                           LocalTask::Handlers{on_activity, on_end});
}

void Clientele::on_activity(Session& session, const Activity& activity) {
  const auto found = clients_.find(&session);
  if (found != clients_.end() && found->second.task)
    scheduler_.on_activity(*found->second.task, activity, Clock::now());
}

void Clientele::on_done(Session& session, const Ending& ending) {
  const auto found = clients_.find(&session);
  if (found == clients_.end() || !found->second.task) return;
  end(*std::exchange(found->second.task, std::nullopt), ending);
}

void Clientele::on_hangup(Session& session) {
  const auto found = clients_.find(&session);
  if (found == clients_.end()) return;
  const bool held_slot = found->second.task || called_.contains(&found->second);
  forget_job(found->second);
  if (found->second.task) scheduler_.on_end(*found->second.task, Clock::now());
  clients_.erase(found);
  if (held_slot) handlers_.on_change();
}

void Clientele::end(const Ticket& ticket, const Ending& ending) {
  const auto lesson = scheduler_.on_end(ticket, Clock::now(), ending);
  handlers_.on_change();
  if (lesson) handlers_.on_lesson(*lesson);
}

void Clientele::pass_over_stopped() {
  for (Client* client : std::vector(called_.begin(), called_.end())) {
    if (Clock::now() - client->granted_at < Milliseconds(500)) continue;
    const auto status = process_status(wire::peer_of(client->session->fd()).pid);
    if (!status || status->state != 'T') continue;
    forget_job(*client);
    client->reply.sections.clear();
    client->reply.add("AGAN");
    client->session->send(client->reply);
  }
}

}  // namespace lb::daemons
