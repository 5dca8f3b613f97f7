#include "remote/files/toolchain.hpp"

#include <sys/utsname.h>

#include <set>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/words.hpp"
#include "remote/files/includes.hpp"
#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

using Words = std::vector<std::string>;
using Names = std::initializer_list<std::string_view>;

// With -Wl,a,b and its like taken apart.
Words flattened(Argv argv) {
  Words words;
  for (const std::string& word : argv.subspan(1)) {
    const bool is_passed_on = word.starts_with("-W") && word.find(',') == 3;
    if (!is_passed_on) words.push_back(word);
    for (const auto part : split_words(is_passed_on ? std::string_view(word).substr(4) : "", ","))
      words.emplace_back(part);
  }
  return words;
}

// Whether glued to the option, after "=", or in the next word.
Words values_of(const Words& words, Names options) {
  Words values;
  for (size_t i = 0; i < words.size(); ++i) {
    for (const std::string_view option : options) {
      if (!words[i].starts_with(option)) continue;
      const size_t start = option.size() + (words[i][option.size()] == '=' ? 1 : 0);
      if (start < words[i].size()) {
        values.push_back(words[i].substr(start));
      } else if (i + 1 < words.size()) {
        values.push_back(words[i + 1]);
      }
    }
  }
  return values;
}

Words operands_of(const Words& words) {
  constexpr std::string_view kOutputs[] = {"-o", "-MF", "-MT", "-MQ"};
  Words operands;
  for (size_t i = 0; i < words.size(); ++i) {
    const bool is_output = i > 0 && contains(kOutputs, words[i - 1]);
    if (!is_output && (words[i] == "-" || !words[i].starts_with('-'))) operands.push_back(words[i]);
  }
  return operands;
}

void add_search_paths(Names variables, std::span<const std::string> environment, Words& folders) {
  for (const std::string_view name : variables) {
    const auto list = find_variable(environment, name);
    if (!list) continue;
    search_path(*list, "", [&](std::string_view /*entry*/, const std::string& folder) {
      folders.push_back(folder);
      return false;
    });
  }
}

Sources sources_of(const Words& words, std::span<const std::string> environment) {
  Sources sources{
      operands_of(words), values_of(words, {"-include", "--include", "-imacros"}),
      values_of(words, {"-I", "-J", "-iquote", "-isystem", "-idirafter", "--include-directory"}),
      values_of(words, {"-D"})};
  add_search_paths({"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}, environment, sources.folders);
  for (const std::string& root : values_of(words, {"--sysroot", "-isysroot"}))
    sources.folders.push_back(path_from(root, "usr/include"));
  // A folder is compared only every few seconds, and a script may just have installed a header
  // here.
  sources.folders.emplace_back("/usr/local/include");
  return sources;
}

Words libraries_of(const Words& words, std::span<const std::string> environment) {
  Words names = {"crt1.o", "Scrt1.o", "crti.o", "crtn.o", "libc.so", "libc.a"};
  for (const std::string& library : values_of(words, {"-l"})) {
    if (library.starts_with(':')) {
      names.push_back(library.substr(1));
    } else {
      names.insert(names.end(), {"lib" + library + ".so", "lib" + library + ".a"});
    }
  }
  names.emplace_back("libm.so");  // C++ and Fortran need no -lm
  utsname system{};
  ::uname(&system);
  Words folders = values_of(words, {"-L"});
  add_search_paths({"LIBRARY_PATH"}, environment, folders);
  folders.insert(folders.end(), {"/usr/lib/" + std::string(system.machine) + "-linux-gnu",
                                 "/usr/lib64", "/usr/lib", "/usr/local/lib"});
  if (contains(words, "-m32")) folders.emplace_back("/usr/lib32");
  Words paths;
  for (const std::string& folder : folders) {
    for (const std::string& name : names) paths.push_back(path_from(folder, name));
  }
  return paths;
}

// A thin archive only names its members, and a library such as libc.so may be a linker script.
Words named_inside(const std::string& library) {
  const std::string start = read_start(library, 8);
  if (start.empty() || start.starts_with("\177ELF") || start == "!<arch>\n") return {};
  const std::string text = read_file(library).value_or("");
  const bool is_thin = start == "!<thin>\n";
  Words paths;
  for (std::string_view word : split_words(text, is_thin ? "\n" : " \t\r\n(),\"")) {
    if (is_thin && !word.ends_with('/')) continue;
    if (is_thin) word.remove_suffix(1);
    if (word.empty() || (!is_thin && !contains(word, '/'))) continue;
    std::string path = path_from(is_thin ? parent_path(library) : ".", word);
    if (const auto status = status_of(path); status && S_ISREG(status->st_mode))
      paths.push_back(std::move(path));
  }
  return paths;
}

// They lie in the directory, which is shared, but may be links.
Words implied_outputs(const Words& words) {
  if (!values_of(words, {"-o"}).empty()) return {};
  Words outputs = {"a.out"};
  for (const std::string& operand : operands_of(words)) {
    const std::string_view name = base_name(operand);
    for (const char* suffix : {".o", ".s"})
      outputs.push_back(std::string(name.substr(0, name.rfind('.'))) + suffix);
  }
  std::erase_if(outputs, [](const std::string& output) { return !read_link(output); });
  return outputs;
}

void add_linked(const Words& words, std::span<const std::string> environment,
                std::vector<UsedPath>& used) {
  Words pending = libraries_of(words, environment);
  for (std::string& script : values_of(words, {"-T", "--script"})) pending.push_back(script);
  constexpr std::string_view kMayNameOthers[] = {".a", ".so", ".ld", ".lds", ".x"};
  for (const std::string& operand : operands_of(words)) {
    if (std::ranges::any_of(kMayNameOthers, [&](auto each) { return operand.ends_with(each); }))
      pending.push_back(operand);
  }
  constexpr size_t kMostFiles = 100'000;  // scripts may name each other in a circle
  for (std::set<std::string> seen; !pending.empty() && seen.size() < kMostFiles;) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(path).second) continue;
    used.push_back({path, Use::kSearched});
    for (std::string& named : named_inside(path)) pending.push_back(std::move(named));
  }
}

}  // namespace

std::vector<UsedPath> opened_by_compiler(const std::string& compiler, Argv argv,
                                         std::span<const std::string> environment) {
  std::vector<UsedPath> used;
  const std::string prefix = parent_path(parent_path(real_path(compiler).value_or(compiler)));
  for (const char* folder :
       {"/usr/include", "/usr/lib/gcc", "include", "lib/gcc", "libexec/gcc", "lib/clang"}) {
    used.push_back({path_from(prefix, folder), Use::kSearched});
  }
  const Words words = flattened(argv);
  const Sources sources = sources_of(words, environment);
  for (const std::string& folder : sources.folders) used.push_back({folder, Use::kSearched});
  for (std::string& file : included_by(sources)) used.push_back({std::move(file), Use::kIncluded});
  for (const char* variable :
       {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES", "CC_PRINT_OPTIONS_FILE"}) {
    const std::string_view value = find_variable(environment, variable).value_or("");
    if (!value.empty())
      used.push_back({std::string(value.substr(0, value.find(' '))), Use::kWritten});
  }
  for (std::string& output : implied_outputs(words))
    used.push_back({std::move(output), Use::kWritten});
  if (!contains(argv, "-c") && !contains(argv, "-S") && !contains(argv, "-E"))
    add_linked(words, environment, used);
  return used;
}

bool compiles_a_stream(Argv argv) {
  return std::ranges::any_of(operands_of(flattened(argv)), [](const std::string& operand) {
    return operand == "-" || named_descriptor(operand);
  });
}

}  // namespace lb::remote
