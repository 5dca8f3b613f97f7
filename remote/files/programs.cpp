#include "remote/files/programs.hpp"

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::remote {
namespace {

constexpr std::pair<Family, std::string_view> kFamilies[] = {
    {Family::kReader, " cat cmp cut diff grep head od tail wc "},
    {Family::kChecksum, " b2sum cksum md5sum sha1sum sha224sum sha256sum sha384sum sha512sum "},
    {Family::kSort, " sort "},
    {Family::kCompressor,
     " brotli bunzip2 bzcat bzip2 gunzip gzip lz4 lzip lzma pigz unxz unzstd xz xzcat zcat zstd"
     " zstdcat "},
    {Family::kConverter, " cjpeg cwebp djpeg dwebp flac jpegtran lame optipng pngquant "}};
constexpr std::string_view kCompilers[] = {"cc",  "c++", "gcc", "g++", "clang",    "clang++",
                                           "cpp", "c89", "c99", "as",  "gfortran", "ld"};
constexpr std::string_view kXz[] = {"xz", "unxz", "xzcat", "lzma"};
constexpr std::string_view kGzip[] = {"gzip", "gunzip", "zcat", "pigz"};

// A row of letters ends at the first that may take a value, as in xz -Ccrc32.
bool has_flag(Argv argv, char letter, std::string_view long_name) {
  constexpr std::string_view kPlainLetters = "0123456789cdefklnqrtvwzN";
  for (const std::string_view word : argv.subspan(1)) {
    if (word == "--") break;
    const bool found =
        word.starts_with("--")
            ? abbreviates(word, long_name, 3)
            : word.starts_with('-') && word.find(letter) < word.find_first_not_of(kPlainLetters, 1);
    if (found) return true;
  }
  return false;
}

bool names_output(std::string_view word) {
  constexpr std::string_view kBeginnings[] = {"--o", "--t", "--d", "--s", "-MF",   "-MJ",
                                              "-J",  "-W",  "-T",  "-f",  "-dump", "-aux-info"};
  return std::ranges::any_of(kBeginnings, [&](auto each) { return word.starts_with(each); }) ||
         (word.starts_with('-') && !word.starts_with("--") && contains(word.substr(0, 4), 'o'));
}

bool writes_to_output(Argv compressor) {
  const auto names_file = [](const std::string& word) { return word.starts_with("-o"); };
  return (compressor[0].ends_with("cat") || has_flag(compressor, 'c', "--stdout")) &&
         std::ranges::none_of(compressor, names_file);
}

bool any_word(Argv argv, auto predicate) { return std::ranges::any_of(argv.subspan(1), predicate); }

// Distributions build all their packages with such files of their own, which are in /usr.
bool brings_options(std::string_view word, std::string_view next) {
  const size_t equals = word.find('=');
  constexpr std::string_view kOptions[] = {"-specs", "--specs", "--config", "-include-pch"};
  return contains(kOptions, word.substr(0, equals)) &&
         !is_beneath(equals == std::string_view::npos ? next : word.substr(equals + 1), "/usr");
}

std::string objection_to_word(Family family, std::string_view program, std::string_view word) {
  const bool asks_about_machine =
      family == Family::kCompiler
          ? word.starts_with('-') && !word.starts_with("-D") &&
                word.find("=native") != std::string_view::npos
          : contains(kXz, program) && word.ends_with('%');  // a part of its memory
  if (asks_about_machine) return " depends on the machine";
  if (family == Family::kCompiler
          ? word == "-wrapper"
          : family == Family::kSort && abbreviates(word, "--compress-program", 4)) {
    return " starts a program that cannot be checked";
  }
  return "";
}

}  // namespace

Family family_of(std::string_view program) {
  const std::string name = ' ' + std::string(base_name(program)) + ' ';
  for (const auto& [family, names] : kFamilies) {
    if (names.find(name) != std::string_view::npos) return family;
  }
  auto parts = split_words(base_name(program), "-");
  if (parts.size() > 1 && parts.back().find_first_not_of("0123456789.") == std::string::npos) {
    parts.pop_back();
  }
  return !parts.empty() && contains(kCompilers, parts.back()) ? Family::kCompiler
                                                              : Family::kUnknown;
}

bool abbreviates(std::string_view word, std::string_view option, size_t shortest) {
  const std::string_view name = word.substr(0, word.find('='));
  return name.size() >= shortest && option.starts_with(name);
}

std::vector<std::string> with_implied_arguments(Argv argv,
                                                std::span<const std::string> environment) {
  const std::string_view program = base_name(argv[0]);
  const std::string_view variables = contains(kXz, program)     ? "XZ_DEFAULTS XZ_OPT"
                                     : contains(kGzip, program) ? "GZIP PIGZ"
                                     : family_of(program) == Family::kCompressor ? "BZIP2 BZIP"
                                     : program == "lame"                         ? "LAMEOPT"
                                                                                 : "";
  std::vector<std::string> words = {argv[0]};
  for (const std::string_view name : split_words(variables, " ")) {
    for (const auto word : split_words(find_variable(environment, name).value_or(""), " \t\n"))
      words.emplace_back(word);
  }
  words.insert(words.end(), argv.begin() + 1, argv.end());
  return words;
}

std::string objection_to_words(Argv argv) {
  const std::string_view program = base_name(argv[0]);
  const Family family = family_of(program);
  if (program == "flock" && to_number<int>(argv.back())) return "it locks a descriptor";
  if (family == Family::kCompressor && has_flag(argv, 'r', "--recursive") &&
      (has_flag(argv, 'f', "--force") || writes_to_output(argv))) {
    return "it follows the links in a folder";
  }
  for (size_t i = 1; i < argv.size(); ++i) {
    const std::string& word = argv[i];
    if (family == Family::kCompiler && brings_options(word, argv[std::min(i + 1, argv.size() - 1)]))
      return in_quotes(word) + " may name files that cannot be checked";
    if (const std::string why = objection_to_word(family, program, word); !why.empty())
      return in_quotes(word) + why;
  }
  return "";
}

Use use_of_operands(Argv argv) {
  const Family family = family_of(argv[0]);
  if (family == Family::kUnknown || family == Family::kConverter) return Use::kWritten;
  if (family != Family::kCompressor) return Use::kRead;
  // A compressor passes a file's times on to the one that it makes, and gzip also stores them.
  const std::string_view program = base_name(argv[0]);
  const bool stores_time = (program == "gzip" || program == "pigz") &&
                           !has_flag(argv, 'd', "--decompress") &&
                           !has_flag(argv, 'n', "--no-name");
  return stores_time || !writes_to_output(argv) ? Use::kOriginal : Use::kRead;
}

std::vector<Use> uses_of(Argv argv) {
  std::vector<Use> uses(argv.size(), use_of_operands(argv));
  const Family family = family_of(argv[0]);
  if (family != Family::kSort && family != Family::kCompiler) return uses;
  for (size_t i = 1; i < argv.size(); ++i) {
    if (names_output(argv[i]) || names_output(argv[i - 1])) uses[i] = Use::kWritten;
  }
  return uses;
}

std::vector<std::string> name_lists(Argv argv) {
  const std::string_view program = base_name(argv[0]);
  std::vector<std::string> files;
  if (family_of(program) == Family::kChecksum && any_word(argv, [](std::string_view word) {
        return word.starts_with("--") ? abbreviates(word, "--check", 3)
                                      : word.starts_with('-') && contains(word, 'c');
      })) {
    for (size_t i = 1; i < argv.size(); ++i) {
      const bool is_value = argv[i - 1] == "-a" || argv[i - 1] == "-l";
      if (argv[i] == "-" || !(argv[i].starts_with('-') || is_value)) files.push_back(argv[i]);
    }
    if (files.empty()) files.emplace_back("-");
  }
  for (size_t i = 1; i < argv.size(); ++i) {
    const std::string& word = argv[i];
    if (!abbreviates(word, "--files0-from", 5) && !abbreviates(word, "--files-from", 5) &&
        !abbreviates(word, "--filelist", 7) && !(program == "tar" && word == "-T")) {
      continue;
    }
    if (const size_t equals = word.find('='); equals != std::string::npos) {
      files.push_back(word.substr(equals + 1));
    } else {
      // xz takes its list's name only after "=", and reads standard input without one.
      files.push_back(i + 1 < argv.size() && !contains(kXz, program) ? argv[i + 1] : "-");
    }
  }
  return files;
}

std::vector<std::string> helpers_of(Argv argv) {
  const std::string_view program = base_name(argv[0]);
  if (program == "zcat" || program == "gunzip") return {"gzip"};
  if (!is_compiler(program)) return {};
  constexpr std::string_view kLinker = "-fuse-ld=";
  std::vector<std::string> helpers = {"as", "ld"};
  for (const std::string& word : argv) {
    if (word.starts_with(kLinker)) helpers.push_back("ld." + word.substr(kLinker.size()));
  }
  return helpers;
}

bool decompresses(Argv argv) {
  const std::string_view program = base_name(argv[0]);
  return family_of(program) == Family::kCompressor &&
         (program.ends_with("cat") || program.find("un") != std::string_view::npos ||
          has_flag(argv, 'd', "--decompress"));
}

std::vector<std::string> implied_operands(Argv argv) {
  std::vector<std::string> paths;
  if (!contains(kGzip, base_name(argv[0])) || !decompresses(argv)) return paths;
  for (const std::string& word : argv.subspan(1)) {
    if (!word.starts_with('-') && !status_of(word)) paths.push_back(word + ".gz");
  }
  return paths;
}

bool leaves_holes(Argv argv) {
  const auto is_file = [](const std::string& word) { return !word.starts_with('-'); };
  return decompresses(argv) && (writes_to_output(argv) || !any_word(argv, is_file)) &&
         (contains(kXz, base_name(argv[0])) || contains(argv, "--sparse"));
}

bool shows_local_time(Argv argv) {
  return is_compiler(argv[0]) ||
         (contains(kGzip, base_name(argv[0])) && has_flag(argv, 'l', "--list"));
}

}  // namespace lb::remote
