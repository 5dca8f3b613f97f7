#include "daemons/policy/escapes.hpp"

#include "base/paths.hpp"
#include "remote/files/programs.hpp"

namespace lb::daemons {
namespace {

constexpr std::string_view kVariables[] = {
    "BASH_ENV",      "CCC_OVERRIDE_OPTIONS", "COMPILER_PATH",  "GCC_EXEC_PREFIX", "GCC_ROOT",
    "BINUTILS_ROOT", "GCONV_PATH",           "GLIBC_TUNABLES", "TAR_OPTIONS"};
constexpr std::string_view kCompilerOptions[] = {
    "-wrapper",      "-B",         "--prefix",   "-specs",          "--specs", "-fplugin",
    "-fpass-plugin", "-fuse-ld=/", "-fuse-ld=.", "--ld-path",       "-Xclang", "--config",
    "--gcc-",        "-plugin",    "--plugin",   "-fmodule-mapper", "@"};

struct LongOption {
  std::string_view program;
  std::string_view option;
  size_t shortest;  // abbreviation
};
constexpr LongOption kLongOptions[] = {
    {"sort", "--compress-program", 4},    {"split", "--filter", 3},
    {"tar", "--use-compress-program", 4}, {"tar", "--to-command", 6},
    {"tar", "--checkpoint-action", 13},   {"tar", "--rsh-command", 4},
    {"tar", "--rmt-command", 4},          {"tar", "--info-script", 5},
    {"tar", "--new-volume-script", 6},    {"install", "--strip-program", 8}};

bool is_compiler_escape(std::string_view word) {
  if (word == "-Wl,-Bstatic" || word == "-Wl,-Bdynamic") return false;
  const bool passed_on =
      word.starts_with("-Wl,") || word.starts_with("-Wp,") || word.starts_with("-Wa,");
  return std::ranges::any_of(
      passed_on ? split_words(word, ",") : std::vector{word}, [](std::string_view part) {
        return std::ranges::any_of(kCompilerOptions,
                                   [&](auto option) { return part.starts_with(option); });
      });
}

bool is_escape(std::string_view program, std::string_view word, bool first) {
  if (remote::is_compiler(program)) return is_compiler_escape(word);
  const bool short_options = !word.starts_with("--") && (first || word.starts_with('-'));
  if (program == "tar" && short_options && word.find_first_of("IF") != std::string_view::npos)
    return true;
  return std::ranges::any_of(kLongOptions, [&](const LongOption& known) {
    return known.program == program && remote::abbreviates(word, known.option, known.shortest);
  });
}

}  // namespace

std::optional<std::string> way_to_other_program(const wire::TaskRequest& task) {
  for (const std::string& entry : task.environment) {
    const std::string name = entry.substr(0, entry.find('='));
    if (name.starts_with("LD_") || name.starts_with("BASH_FUNC_") || contains(kVariables, name))
      return name;
  }
  for (size_t i = 1; i < task.argv.size(); ++i) {
    if (is_escape(base_name(task.argv[0]), task.argv[i], i == 1)) return task.argv[i];
  }
  return std::nullopt;
}

}  // namespace lb::daemons
