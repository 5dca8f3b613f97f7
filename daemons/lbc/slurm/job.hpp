// What lbc asks of Slurm, all through Slurm's own commands. These throw.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace lb::daemons {

struct JobState {
  std::string state;  // such as PENDING; empty if Slurm has forgotten the job
  std::string reason;
  std::string start;
  std::string node_list;
  std::optional<std::chrono::seconds> left;  // no value without a limit
  std::optional<std::chrono::seconds> limit;

  bool runs() const { return state == "RUNNING"; }
  bool has_ended() const;
  // Slurm queues such a job all the same, in case an admin changes the limits.
  bool is_hopeless() const;
};

// The job that holds a pool's nodes. One step of it runs `lbc node` on each.
struct SlurmJob {
  std::string id;
  std::string cluster;    // empty for the usual one
  std::string step_name;  // if the job is the user's own, of which only that step is the pool's

  // The one that this process runs in. Its id is empty if there is none.
  static SlurmJob around();
  // As stored in the pool's folder.
  static std::optional<SlurmJob> of(const std::string& pool);
  void store(const std::string& pool) const;
  static void forget(const std::string& pool);

  bool is_borrowed() const { return !step_name.empty(); }
  JobState state() const;
  // On a node where it has that many CPUs. No value if it may use the whole node's.
  std::optional<uint64_t> memory_kb(uint64_t cpus) const;
  // The ids of the pool's steps in a borrowed job, or another of squeue's fields.
  std::vector<std::string> steps(const std::string& field = "%i") const;
  // A command line that runs the words on one node, beside whatever else the job does there.
  std::vector<std::string> on_node(const std::string& node,
                                   const std::vector<std::string>& words) const;
  // Runs one of Slurm's commands on the job's cluster, and returns what it prints.
  std::string ask(std::vector<std::string> words) const;
};

// srun, for one task a node with all that the job has there. More options may follow.
std::vector<std::string> overlapping_srun();
// From [[DAYS-]HOURS:]MINUTES:SECONDS. No value for words such as UNLIMITED.
std::optional<std::chrono::seconds> parse_slurm_time(std::string_view text);

}  // namespace lb::daemons
