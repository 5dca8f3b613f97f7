#include "remote/files/programs.hpp"

#include <sys/utsname.h>

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::remote {
namespace {

constexpr std::string_view kCompilers[] = {"cc",  "c++", "gcc", "g++", "clang",    "clang++",
                                           "cpp", "c89", "c99", "as",  "gfortran", "ld"};
constexpr std::string_view kChecksums[] = {"b2sum",     "cksum",     "md5sum",    "sha1sum",
                                           "sha224sum", "sha256sum", "sha384sum", "sha512sum"};
constexpr std::string_view kReaders[] = {"bzcat", "cat",  "cmp", "cut",   "diff", "grep",   "head",
                                         "od",    "tail", "wc",  "xzcat", "zcat", "zstdcat"};
constexpr std::string_view kCompressors[] = {"brotli", "bunzip2", "bzip2", "gunzip", "gzip",
                                             "lz4",    "lzip",    "lzma",  "pigz",   "unxz",
                                             "unzstd", "xz",      "zstd"};

bool has_flag(Argv argv, char letter, std::string_view long_name) {
  return std::ranges::any_of(argv.subspan(1), [&](std::string_view word) {
    if (word.starts_with("--")) return abbreviates(word, long_name, 3);
    return word.starts_with('-') && contains(word, letter);
  });
}

bool names_output(std::string_view word) {
  if (word.starts_with("--")) return word.starts_with("--o") || word.starts_with("--t");
  return word.starts_with("-MF") || word.starts_with("-W") || word.starts_with("-T") ||
         (word.starts_with('-') && contains(word.substr(0, 4), 'o'));
}

void add_operands(Argv argv, std::vector<std::string>& files) {
  const size_t before = files.size();
  for (const std::string& word : argv.subspan(1)) {
    if (word == "-" || !word.starts_with('-')) files.push_back(word);
  }
  if (files.size() == before) files.emplace_back("-");
}

void add_libraries(Argv argv, std::vector<std::string>& paths) {
  const auto stops_early = [](const std::string& word) {
    return word == "-c" || word == "-S" || word == "-E";
  };
  if (std::ranges::any_of(argv, stops_early)) return;

  std::vector<std::string> libraries = {"c", "c_nonshared", "m"};
  for (size_t i = 1; i < argv.size(); ++i) {
    if (argv[i - 1] == "-l") libraries.push_back(argv[i]);
    if (argv[i].starts_with("-l") && argv[i] != "-l") libraries.push_back(argv[i].substr(2));
  }
  std::vector<std::string> names = {"crt1.o", "Scrt1.o",   "crti.o",
                                    "crtn.o", "libc.so.6", "libm.so.6"};
  for (const std::string& library : libraries) {
    names.push_back("lib" + library + ".so");
    names.push_back("lib" + library + ".a");
  }
  utsname system{};
  ::uname(&system);
  const std::string multiarch = "/usr/lib/" + std::string(system.machine) + "-linux-gnu";
  for (const char* folder : {multiarch.c_str(), "/usr/lib64", "/usr/lib", "/usr/local/lib"}) {
    for (const std::string& name : names) paths.push_back(path_from(folder, name));
  }
}

}  // namespace

bool abbreviates(std::string_view word, std::string_view option, size_t shortest) {
  const std::string_view name = word.substr(0, word.find('='));
  return name.size() >= shortest && option.starts_with(name);
}

bool is_compiler(std::string_view program) {
  auto parts = split_words(base_name(program), "-");
  if (parts.size() > 1 && parts.back().find_first_not_of("0123456789.") == std::string::npos) {
    parts.pop_back();
  }
  return !parts.empty() && contains(kCompilers, parts.back());
}

std::optional<std::string> machine_dependent_option(Argv argv) {
  if (!is_compiler(argv[0])) return std::nullopt;
  for (const std::string& word : argv.subspan(1)) {
    if (word.starts_with("-m") && word.find("=native") != std::string::npos) return word;
  }
  return std::nullopt;
}

bool may_write(Argv argv, size_t index) {
  const std::string_view program = base_name(argv[0]);
  if (contains(kChecksums, program) || contains(kReaders, program)) return false;
  if (contains(kCompressors, program)) return !has_flag(argv, 'c', "--stdout");
  if (program == "sort" || is_compiler(program)) {
    return names_output(argv[index]) || names_output(argv[index - 1]);
  }
  return true;
}

std::vector<std::string> list_files(Argv argv) {
  const std::string_view program = base_name(argv[0]);
  std::vector<std::string> files;
  if (contains(kChecksums, program) && has_flag(argv, 'c', "--check")) add_operands(argv, files);
  for (size_t i = 1; i < argv.size(); ++i) {
    const std::string& word = argv[i];
    if (word.size() > 1 && word[0] == '@') files.push_back(word.substr(1));
    if (const size_t at = word.find(",@"); at != std::string::npos && word[0] == '-') {
      files.push_back(word.substr(at + 2, word.find(',', at + 2) - (at + 2)));
    }
    if (!abbreviates(word, "--files0-from", 5) && !abbreviates(word, "--files-from", 5) &&
        !abbreviates(word, "--filelist", 7) && !(program == "tar" && word == "-T")) {
      continue;
    }
    if (const size_t equals = word.find('='); equals != std::string::npos) {
      files.push_back(word.substr(equals + 1));
    } else {
      // xz takes its list's name only after "=", and reads standard input without one.
      files.push_back(i + 1 < argv.size() && !program.ends_with("xz") ? argv[i + 1] : "-");
    }
  }
  return files;
}

std::vector<std::string> toolchain_of(const std::string& compiler, Argv argv,
                                      std::string_view search_path) {
  std::vector<std::string> paths = {"/usr/include", "/usr/local/include", "/usr/lib/gcc",
                                    "/etc/localtime"};
  const std::string prefix = parent_path(parent_path(real_path(compiler).value_or(compiler)));
  for (const char* folder : {"include", "lib/gcc", "libexec/gcc", "lib/clang"}) {
    paths.push_back(path_from(prefix, folder));
  }
  for (const char* tool : {"as", "ld"}) {
    if (auto path = find_program(tool, search_path)) paths.push_back(*path);
  }
  add_libraries(argv, paths);
  return paths;
}

}  // namespace lb::remote
