#include "remote/files/claims.hpp"

#include "base/io.hpp"
#include "base/paths.hpp"
#include "remote/files/collector.hpp"
#include "remote/files/libraries.hpp"
#include "remote/files/lists.hpp"
#include "remote/files/named_paths.hpp"
#include "remote/files/system.hpp"
#include "remote/files/toolchain.hpp"

namespace lb::remote {
namespace {

using wire::FileClaim;
using Need = FileClaim::Need;

constexpr int kDeepestLists = 8;
constexpr off_t kMostBytesInLists = 4 << 20;

// Finds the paths that a task will use.
class Forecast {
 public:
  Forecast(const wire::TaskRequest& task, Collector& collector, const Notes& notes)
      : task_(task), collector_(collector), notes_(notes), family_(family_of(task.argv[0])) {
    for (const std::string& word : with_implied_arguments(task.argv, task.environment))
      take_word(word, 0);
  }

  void add_programs() {
    const std::string_view search_path = variable("PATH").value_or(kDefaultSearchPath);
    add_program(task_.program);
    for (const std::string& interpreter : interpreters_of(task_.program, search_path))
      add_program(interpreter);
    for (const std::string& helper : helpers_of(argv_)) {
      if (const auto path = find_program(helper, search_path)) add_program(*path);
    }
  }

  void add_arguments() {
    collector_.object(objection_to_words(argv_));
    const std::vector<Use> uses = uses_of(argv_);
    for (size_t i = 1; i < argv_.size(); ++i) {
      for (const std::string& path : paths_in_word(argv_[i])) collector_.add(path, uses[i]);
    }
    for (const std::string& path : implied_operands(argv_)) collector_.add(path, Use::kSearched);
    for (const std::string& list : name_lists(argv_)) add_names_in(list);
  }

  void add_environment() {
    // Such a library, as fakeroot's, may well talk to a process on this machine.
    for (const std::string name : {"LD_PRELOAD", "LD_AUDIT"}) {
      if (!variable(name).value_or("").empty()) collector_.object(name + " is set");
    }
    if (const auto scratch = variable("TMPDIR"); scratch && !scratch->empty())
      collector_.add(std::string(*scratch), Use::kWritten);
    for (const std::string& path : paths_in_environment(task_.environment))
      collector_.add(path, Use::kSearched);
    // Who knows what settings and modules it keeps there.
    if (const auto home = variable("HOME"); home && family_ == Family::kUnknown)
      collector_.add_bare_folder(std::string(*home));
    if (shows_local_time(argv_) && !variable("TZ"))
      collector_.add("/etc/localtime", Use::kSearched);
  }

  void add_what_a_compiler_opens() {
    if (!is_compiler(task_.program)) return;
    if (compiles_a_stream(argv_)) return collector_.object("its source cannot be read beforehand");
    // It records this name of its directory, if that leads there.
    if (const auto name = variable("PWD")) collector_.add(std::string(*name), Use::kSearched);
    for (const auto& [path, use] : opened_by_compiler(task_.program, argv_, task_.environment)) {
      collector_.add(path, use);
      if (use == Use::kSearched) add_what_a_library_needs(path);
    }
  }

 private:
  std::optional<std::string_view> variable(std::string_view name) const {
    return find_variable(task_.environment, name);
  }

  // What an @file holds counts as if it stood in the command.
  void take_word(const std::string& word, int depth) {
    argv_.push_back(word);
    const size_t at = word.starts_with('-') ? word.find(",@") + 1 : 0;
    if (argv_.size() == 1 || word.size() < 2 || word[at] != '@') return;
    const std::string name =
        word.substr(at + 1, at > 0 ? word.find(',', at) - at - 1 : word.size());
    if (depth == kDeepestLists) return object_to_list(name);
    const std::string text = read_list(name);
    for (const std::string& argument : arguments_in(text)) take_word(argument, depth + 1);
    if (family_ != Family::kUnknown) return;
    for (const std::string& line : names_in(text)) collector_.add(line, Use::kWritten);
  }

  void add_names_in(const std::string& list) {
    const std::string text = read_list(list);
    const Use use = use_of_operands(argv_);
    for (const auto& name :
         family_ == Family::kChecksum ? names_in_checksums(text) : names_in(text))
      collector_.add(name, use);
  }

  std::string read_list(const std::string& list) {
    if (list == "-" || named_descriptor(list)) {
      collector_.object("it reads file names from its input");
      return "";
    }
    const auto status = status_of(list);
    if (!status || !S_ISREG(status->st_mode)) return "";
    if ((listed_bytes_ += status->st_size) <= kMostBytesInLists)
      return read_file(list).value_or("");
    object_to_list(list);
    return "";
  }

  void object_to_list(const std::string& list) {
    collector_.object("the list " + in_quotes(list) + " is too long to check");
  }

  // The linker opens these too, also by the library's own search path.
  void add_what_a_library_needs(const std::string& path) {
    const bool is_shared = path.ends_with(".so") || path.find(".so.") != std::string::npos;
    if (!is_shared || is_system_path(path)) return;
    const auto needed = libraries_of(path, task_.environment, notes_, Elf::kLibrary);
    for (const std::string& library : needed.value_or(std::vector<std::string>()))
      collector_.add_library(library);
  }

  void add_program(const std::string& program) {
    collector_.add(program, Use::kRun);
    const auto libraries = libraries_of(program, task_.environment, notes_);
    if (!libraries) return collector_.object(in_quotes(program) + " cannot be loaded");
    for (const std::string& library : *libraries) collector_.add_library(library);
  }

  const wire::TaskRequest& task_;
  Collector& collector_;
  const Notes& notes_;
  Family family_;
  std::vector<std::string> argv_;
  off_t listed_bytes_ = 0;
};

}  // namespace

std::optional<FileClaim> claim_directory(bool pinned) {
  const auto path = real_path(".");
  const auto status = status_of(".");
  if (!path || !status) return std::nullopt;
  const bool own_copy = pinned && (*path == "/" || is_system_path(*path));
  return FileClaim{own_copy ? Need::kExists : Need::kSame, *path, status->st_dev, status->st_ino};
}

std::string claim_files(wire::TaskRequest& task, const std::string& directory,
                        std::span<const std::string> inputs, const Notes& notes) {
  Collector collector(directory);
  collector.add(directory, Use::kWritten);
  for (const std::string& input : inputs) collector.add(input, Use::kOriginal);
  Forecast forecast(task, collector, notes);
  forecast.add_programs();
  forecast.add_arguments();
  forecast.add_environment();
  forecast.add_what_a_compiler_opens();
  if (!collector.objection().empty()) return collector.objection();
  task.claims = collector.finish(notes);
  task.system = signature_for(task.program, task.environment);
  return "";
}

}  // namespace lb::remote
