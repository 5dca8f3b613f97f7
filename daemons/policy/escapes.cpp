#include "daemons/policy/escapes.hpp"

#include "base/paths.hpp"
#include "remote/files/programs.hpp"

namespace lb::daemons {
namespace {

// Each of these lists holds beginnings of names.
constexpr std::string_view kVariables[] = {"LD_",
                                           "BASH_FUNC_",
                                           "BASH_ENV=",
                                           "GCONV_PATH=",
                                           "GLIBC_TUNABLES=",
                                           "CCC_OVERRIDE_OPTIONS=",
                                           "COMPILER_PATH=",
                                           "GCC_EXEC_PREFIX=",
                                           "GCC_ROOT=",
                                           "BINUTILS_ROOT=",
                                           "GCC_COMPARE_DEBUG=",
                                           "CXX_MODULE_MAPPER=",
                                           "TAR_OPTIONS=",
                                           "OPENSSL_CONF=",
                                           "OPENSSL_ENGINES=",
                                           "OPENSSL_MODULES="};
// These only matter to an interpreter, and many people have some of them set all day.
constexpr std::string_view kScriptVariables[] = {
    "SHELLOPTS=",         "PS4=",        "PERL5OPT=",     "PERL5LIB=",
    "PERLLIB=",           "PYTHONPATH=", "PYTHONHOME=",   "PYTHONUSERBASE=",
    "RUBYOPT=",           "RUBYLIB=",    "NODE_OPTIONS=", "NODE_PATH=",
    "JAVA_TOOL_OPTIONS=", "GREP=",       "DIFF=",         "CMP="};
// GCC reads a file of specs, which name its passes, from the first; -flto runs make.
constexpr std::string_view kCompilerVariables[] = {"LIBRARY_PATH=", "MAKE=", "MAKEFILES="};

// GCC takes --name for -fname, and abbreviations of its long options.
constexpr std::string_view kCompilerOptions[] = {"-wrapper",
                                                 "-B",
                                                 "--pref",
                                                 "-specs",
                                                 "--sp",
                                                 "-fplugin",
                                                 "-fpass-plugin",
                                                 "--ld-path",
                                                 "-Xclang",
                                                 "--config",
                                                 "--gcc-",
                                                 "-plugin",
                                                 "--plugin",
                                                 "-fmodule-mapper",
                                                 "--module-mapper",
                                                 "-fcompare-debug=",
                                                 "--compare-debug=",
                                                 "-ccc-install-dir",
                                                 "-load",
                                                 "--error-handling-script",
                                                 "-error-handling-script",
                                                 "@"};
constexpr std::string_view kLinkerModes[] = {"-Bstatic", "-Bdynamic", "-Bsymbolic",
                                             "-Bsymbolic-functions"};

struct Option {
  std::string_view program;
  std::string_view name;
  size_t shortest;  // abbreviation
  char letter = 0;
};
constexpr Option kOptions[] = {{"sort", "--compress-program", 4},
                               {"split", "--filter", 3},
                               {"install", "--strip-program", 8},
                               {"tar", "--use-compress-program", 4, 'I'},
                               {"tar", "--to-command", 6},
                               {"tar", "--checkpoint-action", 13},
                               {"tar", "--rsh-command", 4},
                               {"tar", "--rmt-command", 4},
                               {"tar", "--info-script", 5, 'F'},
                               {"tar", "--new-volume-script", 6},
                               {"cpio", "--rsh-command", 4},
                               {"ar", "--plugin", 3},
                               {"nm", "--plugin", 4},
                               {"ranlib", "--plugin", 3},
                               {"diff3", "--diff-program", 3},
                               {"sdiff", "--diff-program", 3},
                               {"find", "-exec", 5},
                               {"find", "-execdir", 8},
                               {"find", "-ok", 3},
                               {"find", "-okdir", 6},
                               {"rg", "--pre", 5},
                               {"rg", "--hostname-bin", 14},
                               {"rsync", "--rsh", 5, 'e'},
                               {"zip", "--unzip-command", 5},
                               {"zip", "-TT", 3}};

bool begins_with_one_of(std::string_view word, std::span<const std::string_view> beginnings) {
  return std::ranges::any_of(beginnings, [&](auto each) { return word.starts_with(each); });
}

bool is_compiler_escape(std::string_view word) {
  if (word.find("use-ld=") != std::string_view::npos && contains(word, '/')) return true;
  const bool for_linker = word.starts_with("-Wl,") || word.starts_with("--for-l");
  const bool passed_on = for_linker || word.starts_with("-Wp,") || word.starts_with("-Wa,") ||
                         word.starts_with("--for-a");
  return std::ranges::any_of(passed_on ? split_words(word, ",=") : std::vector{word},
                             [&](std::string_view part) {
                               return begins_with_one_of(part, kCompilerOptions) &&
                                      !(for_linker && contains(kLinkerModes, part));
                             });
}

// Many have such a path set all day, and only root can put specs there.
bool is_library_path_of_system(std::string_view entry) {
  constexpr std::string_view kName = "LIBRARY_PATH=";
  if (!entry.starts_with(kName) || entry.find("..") != std::string_view::npos) return false;
  for (size_t start = kName.size(); start != 0; start = entry.find(':', start) + 1) {
    if (!entry.substr(start).starts_with("/usr/")) return false;
  }
  return true;
}

bool is_escape(std::string_view program, std::string_view word, bool first) {
  if (remote::is_compiler(program)) return is_compiler_escape(word);
  // tar's first word is a row of letters even without a dash.
  const bool letters =
      !word.starts_with("--") && (word.starts_with('-') || (first && program == "tar"));
  return std::ranges::any_of(kOptions, [&](const Option& known) {
    return known.program == program &&
           (remote::abbreviates(word, known.name, known.shortest) ||
            (letters && known.letter != 0 && contains(word, known.letter)));
  });
}

}  // namespace

std::optional<std::string> way_to_other_program(const wire::TaskRequest& task,
                                                const Program& program, bool is_script) {
  const bool compiles = remote::is_compiler(task.argv[0]) || remote::is_compiler(program.real_name);
  for (const std::string& entry : task.environment) {
    if (begins_with_one_of(entry, kVariables) ||
        (compiles && begins_with_one_of(entry, kCompilerVariables) &&
         !is_library_path_of_system(entry)) ||
        (is_script && begins_with_one_of(entry, kScriptVariables))) {
      return entry.substr(0, entry.find('='));
    }
  }
  for (size_t i = 1; i < task.argv.size(); ++i) {
    const std::string& word = task.argv[i];
    if (is_escape(base_name(task.argv[0]), word, i == 1) ||
        is_escape(program.real_name, word, i == 1)) {
      return word;
    }
  }
  return std::nullopt;
}

}  // namespace lb::daemons
