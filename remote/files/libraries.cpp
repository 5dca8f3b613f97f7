#include "remote/files/libraries.hpp"

#include <link.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cerrno>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/words.hpp"
#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

// A library may come to need others while the program stays as it is.
constexpr std::chrono::seconds kListLasts{30};

template <class Header>
Header header_at(std::string_view bytes, size_t offset) {
  Header header{};
  if (offset <= bytes.size()) bytes.copy(reinterpret_cast<char*>(&header), sizeof header, offset);
  return header;
}

// Empty unless it is a dynamic program for this kind of machine.
std::string loader_of(const std::string& program) {
  const std::string start = read_start(program, size_t{1} << 16);
  const auto file = header_at<ElfW(Ehdr)>(start, 0);
  if (!start.starts_with(ELFMAG) || file.e_phentsize != sizeof(ElfW(Phdr))) return "";
  for (size_t i = 0; i < file.e_phnum; ++i) {
    const auto segment = header_at<ElfW(Phdr)>(start, file.e_phoff + i * sizeof(ElfW(Phdr)));
    if (segment.p_type == PT_INTERP && segment.p_offset < start.size())
      return start.c_str() + segment.p_offset;
  }
  return "";
}

std::optional<std::string> output_of(std::span<const std::string> argv,
                                     std::span<const std::string> environment) {
  auto pipe = make_pipe();
  if (!pipe) return std::nullopt;
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, pipe->write.get(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = ::posix_spawn(&child, argv[0].c_str(), &actions, nullptr,
                                  c_strings(argv).data(), c_strings(environment).data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return std::nullopt;
  pipe->write.reset();
  std::string text;
  append_all(pipe->read.get(), text);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0 ? std::optional(text) : std::nullopt;
}

// The loader's lines read "NAME => PATH (ADDRESS)".
std::optional<std::string> list_libraries(const std::string& program, const std::string& variable,
                                          Elf kind) {
  // A library names no loader.
  const std::string loader = loader_of(kind == Elf::kLibrary ? "/proc/self/exe" : program);
  if (!base_name(loader).starts_with("ld")) return "";
  // As under exec, $ORIGIN is to be where the program really is.
  const auto listing =
      output_of(std::vector<std::string>{loader, "--list", real_path(program).value_or(program)},
                {&variable, 1});
  if (!listing) return std::nullopt;
  std::string paths = loader + '\n';
  for (std::string_view line : split_words(*listing, "\t\n")) {
    line = line.substr(0, line.rfind(" (0x"));
    if (const size_t arrow = line.find(" => "); arrow != std::string_view::npos)
      line.remove_prefix(arrow + 4);
    if (contains(line, '/') && line != loader) (paths += line) += '\n';
  }
  return paths;
}

}  // namespace

std::vector<std::string> interpreters_of(const std::string& program, std::string_view search_path) {
  const std::string start = read_start(program, 256);
  if (!start.starts_with("#!")) return {};
  const auto words = split_words(std::string_view(start).substr(2, start.find('\n') - 2), " \t");
  if (words.empty()) return {};
  std::vector<std::string> programs = {std::string(words[0])};
  const auto named = std::ranges::find_if(words.begin() + 1, words.end(), [](auto word) {
    return !word.starts_with('-') && !contains(word, '=');
  });
  if (base_name(words[0]) != "env" || named == words.end()) return programs;
  if (auto found = find_program(*named, search_path)) programs.push_back(*found);
  return programs;
}

std::optional<std::vector<std::string>> libraries_of(const std::string& program,
                                                     std::span<const std::string> environment,
                                                     const Notes& notes, Elf kind) {
  const auto status = status_of(program);
  if (!status) return std::vector<std::string>();
  const std::string variable =
      "LD_LIBRARY_PATH=" + std::string(find_variable(environment, "LD_LIBRARY_PATH").value_or(""));
  const std::string key = "libraries " + program + ' ' + variable;
  const std::string stamp = stamp_of(*status) + '\n';
  auto note = notes.recall(key);
  if (!note || note->age > kListLasts || !note->text.starts_with(stamp)) {
    const auto list = list_libraries(program, variable, kind);
    if (!list) return std::nullopt;
    note = {stamp + *list, {}};
    notes.write(key, note->text);
  }
  const auto paths = split_words(std::string_view(note->text).substr(stamp.size()), "\n");
  return std::vector<std::string>(paths.begin(), paths.end());
}

}  // namespace lb::remote
