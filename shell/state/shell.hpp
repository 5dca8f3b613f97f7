#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "parser/context.hpp"
#include "parser/pattern.hpp"
#include "shell/os/descriptors.hpp"
#include "shell/os/line_reader.hpp"
#include "shell/os/regex.hpp"
#include "shell/os/terminal.hpp"
#include "shell/state/character_index.hpp"
#include "shell/state/completion.hpp"
#include "shell/state/computed.hpp"
#include "shell/state/fields.hpp"
#include "shell/state/history.hpp"
#include "shell/state/job_table.hpp"
#include "shell/state/locale.hpp"
#include "shell/state/options.hpp"
#include "shell/state/output.hpp"
#include "shell/state/program_cache.hpp"
#include "shell/state/scoped.hpp"
#include "shell/state/separators.hpp"
#include "shell/state/symbols.hpp"
#include "shell/state/traps.hpp"
#include "shell/state/variables.hpp"

namespace lb::shell {

class Balancer;
struct Upcoming;

// One call of a function or dot script, for FUNCNAME and its like.
struct Call {
  std::string_view name;
  const std::string* source_name = nullptr;  // null for the main script
  int line = 0;                              // of the call
  const Call* outer = nullptr;
  mutable std::optional<Options> options_to_restore;  // after `local -`
};

// The function or dot script that is running. Each call saves and restores it.
struct Frame {
  int depth = 0;
  int loops = 0;                  // that `break` can leave
  size_t locals_mark = SIZE_MAX;  // SIZE_MAX outside any function
  const std::string* source_name = nullptr;
  const Upcoming* upcoming = nullptr;
  const Call* call = nullptr;
  TracingTraps traps = kAllTracingTraps;  // those that were not merely inherited
};

// What `exit` and `return` need to know inside a trap.
struct RunningTrap {
  int status_before;
  int depth;
};

// The execution environment (POSIX 2.13).
struct Shell {
  // Of calls of functions, dot scripts and eval within one another.
  static constexpr int kMaxDepth = 20000;

  explicit Shell(std::span<const Builtin> builtins);

  // The script and line with which a message begins.
  std::string location() const;
  // Writes a message to standard error, with the place in the script.
  void report(std::string_view message);
  // Reports an error that ends a script.
  Outcome abort(const Error& error) {
    if (error.instead) return *error.instead;
    report(error.message);
    status = error.status;
    return {error.status, error.message.empty() ? Jump::Interrupt : Jump::Abort};
  }

  // Whether this is the interactive shell itself, which no error may end.
  bool is_prompting() const { return options.interactive && !in_subshell; }

  TracingTraps inherited_traps() const {
    return (options.errtrace ? tracing_trap(kErrorCondition) : 0) |
           (options.functrace ? tracing_trap(kDebugCondition) | tracing_trap(kReturnCondition) : 0);
  }

  void set_line(int number) {
    line = number;
    if (lineno.variable.stamp == 0) lineno.variable.value.set(number);  // until somebody assigns it
  }

  const Value& value_of(std::string_view name) { return symbols.intern(name).variable.value; }
  // For the shell's own variables, which are always scalars.
  void assign(std::string_view name, std::string_view text) {
    variables.change(symbols.intern(name)).set(text);
  }

  Options options;
  SymbolTable symbols;
  Variables variables{symbols, options};
  parser::Aliases aliases;
  parser::Context parsing{symbols, aliases, options};
  uint64_t function_changes = 1;

  Symbol& lineno = symbols.permanent("LINENO");
  Symbol& optind = symbols.permanent("OPTIND");
  Symbol& optarg = symbols.permanent("OPTARG");
  Symbol& process_id = symbols.permanent("BASHPID");
  const Value& wanted_machine = symbols.permanent("LB_ON").variable.value;
  Locale locale{symbols};
  Separators separators{symbols.permanent("IFS").variable, locale};
  CharacterIndexes character_indexes{locale};
  ProgramCache programs{symbols.permanent("PATH").variable};

  std::string own_name;  // $0
  Fields arguments;
  Positional positional{arguments, 0};
  int status = 0;
  pid_t pid = 0;
  pid_t last_background = 0;
  std::string failed_command;  // or in a DEBUG trap the next, for BASH_COMMAND
  std::string last_argument;   // $_
  std::string directory;       // as the user named it; empty if unknown

  std::vector<std::string> saved_directories;  // by pushd, the latest first
  ComputedState computed{monotonic_microseconds()};
  Variable last_computed;
  const Value no_value;

  Frame frame;
  int line = 0;
  std::set<std::string> source_names;
  int substitution_status = 0;  // of the last $( ) in the command being expanded
  bool errexit_ignored = false;
  bool expands_subscripts = false;  // the arithmetic at hand is a string that nothing has expanded
  TracingTraps traps_in_hand = 0;
  bool in_subshell = false;
  bool has_own_input = false;  // this process was made with a pipe or a redirection for it
  // The redirections that are being made are a child's, so no trap may run in their midst.
  bool redirects_for_child = false;
  bool controls_jobs = false;  // unlike the option, this does not pass to a subshell
  bool beneath_ampersand = false;
  // What this background process was forked for. Its redirections are never undone, or else the
  // saved descriptors would keep a reader of the shell's own output waiting.
  const parser::Command* job_body = nullptr;
  const Upcoming* after_ampersand = nullptr;  // what the shell that forked this one goes on with
  // The lists among the operands of the declaration that is running.
  std::span<std::pair<const std::string*, ArrayValues>> array_operands;
  std::optional<RunningTrap> running_trap;
  SignalSet signals_in_hand = 0;  // an action is never started within itself
  // How far getopts has come within a group of options, by the stamp that it gave OPTIND. There may
  // be several, as OPTIND may be local.
  std::vector<std::pair<int64_t, size_t>> getopts_offsets;

  Descriptors descriptors;
  LineReader input{descriptors};
  std::vector<Fd> process_pipes;  // each stays open until its command ends

  Terminal terminal{descriptors};
  Traps traps;
  Output out{traps};
  JobTable jobs;
  History history;
  std::map<std::string, Completion> completions;
  Balancer* balancer = nullptr;
  int unredirected_stderr = 2;  // of the simple command that is about to run

  Pool<Fields> field_pool;
  Pool<std::string> string_pool;
  Pool<ArrayValues> array_pool;
  parser::Pattern scratch_pattern;
  RegexCache regexes;
};

}  // namespace lb::shell
