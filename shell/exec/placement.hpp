// Turns commands into what the balancer needs to know, without running or changing anything.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "shell/exec/balancer.hpp"
#include "shell/exec/execute.hpp"

namespace lb::shell {

// Expands in the shell itself those stages for which that cannot differ from expanding them in
// their own processes: external commands whose words have no side effects.
Step expand_ahead(Shell& shell, std::span<const parser::Command* const> stages);

// Both return null if all runs here.
std::unique_ptr<Dispatch> place_pipeline(Shell& shell, const Step& step);
std::unique_ptr<Dispatch> place_command(Shell& shell, const std::string& path, Args args,
                                        bool has_redirections);

// Adds the steps that the command would take. False if what follows it cannot be foreseen.
bool foresee(Shell& shell, const parser::Command& command, std::vector<Step>& steps, size_t most);

std::vector<const parser::Command*> stages_of(const parser::Command& command);

}  // namespace lb::shell
