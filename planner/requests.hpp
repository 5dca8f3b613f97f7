// From a pipeline's placements to one request for each machine: EXEC and UPIP.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace lb::planner {

struct StagePlacement {
  std::string machine;   // empty for the origin
  bool settled = false;  // it cannot fall back to the origin, so its pipes may bypass the origin
};

// A line of UPIP. Tasks are numbered by their stage.
struct PipePlan {
  enum class Kind { kLocal, kSource, kSink };

  Kind kind = Kind::kLocal;
  size_t task = 0;         // for a local pipe, the writer
  size_t reader = 0;       // for a local pipe
  std::string machine;     // for the others: where the far end is,
  std::string rendezvous;  // and the name by which the two ends find each other

  bool operator==(const PipePlan&) const = default;
};

struct MachinePlan {
  std::string machine;
  std::vector<size_t> stages;
  std::vector<PipePlan> pipes;
};

// Whether the pipe from this stage to the next leaves the origin out.
bool pipes_directly(std::span<const StagePlacement> stages, size_t writer);

// `job` must be unique in the pool; the rendezvous ids are made from it.
std::vector<MachinePlan> plan_requests(std::span<const StagePlacement> stages,
                                       const std::string& job);

}  // namespace lb::planner
