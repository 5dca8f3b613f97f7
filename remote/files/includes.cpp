#include "remote/files/includes.hpp"

#include <cstring>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::remote {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kKeywords[] = {"include", "incbin",  "import",
                                          "embed",   "INCLUDE", "Include"};

// Gives the mark before each directive with this keyword, and the rest of its line. The mark is the
// '#' of the preprocessor, the '.' of the assembler, the '_' of __has_include, or a newline.
void for_each_directive(std::string_view text, std::string_view keyword, auto visit) {
  const char* const end = text.data() + text.size();
  for (const char* at = text.data();
       (at = static_cast<const char*>(::memmem(at, end - at, keyword.data(), keyword.size())));) {
    const std::string_view before(text.data(), at);
    const size_t last = before.find_last_not_of(" \t");
    const char mark = last == kNone ? '\n' : before[last];
    at += keyword.size();
    if (!contains(std::string_view("#._\n"), mark)) continue;
    const std::string_view rest(at, end);
    size_t length = rest.find('\n');
    while (length != kNone &&
           (rest.substr(0, length).ends_with('\\') || rest.substr(0, length).ends_with("\\\r")))
      length = rest.find('\n', length + 1);
    visit(mark, rest.substr(0, length));
  }
}

class Search {
 public:
  explicit Search(const Sources& sources) {
    for (const std::string& folder : sources.folders) {
      const std::vector<std::string> names = list_directory(folder);
      folders_.emplace_back(folder, std::set<std::string, std::less<>>(names.begin(), names.end()));
    }
    for (const std::string_view definition : sources.definitions) define(definition);
    for (const std::string& file : sources.files) try_path(file, false);
    for (const std::string& name : sources.forced) follow(name, ".", false);
  }

  std::vector<std::string> run() {
    while (!pending_.empty()) {
      while (!pending_.empty()) {
        const std::string file = std::move(pending_.back());
        pending_.pop_back();
        scan(file);
      }
      if (!computed_.empty()) follow_macros();
    }
    return std::move(found_);
  }

 private:
  // Tells whether it is a file.
  bool try_path(const std::string& path, bool leads_out) {
    const auto [tried, is_new] = tried_.try_emplace(path);
    if (!is_new) return tried->second;
    const auto status = status_of(path);
    if (status ? !S_ISDIR(status->st_mode) : leads_out) found_.push_back(path);
    if (!status || !S_ISREG(status->st_mode)) return false;
    // A file has endless names, but what it includes depends only on the folder that it is found
    // in.
    const auto folder = status_of(parent_path(path));
    if (folder && seen_.emplace(folder->st_dev, folder->st_ino, status->st_ino).second)
      pending_.push_back(path);
    return tried->second = true;
  }

  // `beside` is the folder to try first, if any. `stops` if a file that is there ends the search.
  void follow(std::string_view name, std::string_view beside, bool stops) {
    const bool leads_out = name.starts_with('/') || name.find("../") != kNone;
    if (name.starts_with('/')) return void(try_path(std::string(name), true));
    if (!beside.empty() && try_path(path_from(beside, name), leads_out) && stops) return;
    if (!searched_.emplace(name).second) return;
    const std::string_view first = name.substr(0, name.find('/'));
    for (const auto& [folder, names] : folders_) {
      if (first.starts_with('.') || names.contains(first))
        try_path(path_from(folder, name), leads_out);
    }
  }

  void scan(const std::string& file) {
    // These are compared whole.
    if (is_beneath(file, "/usr/include") || !is_text(read_start(file, 512))) return;
    const std::string_view text = texts_.emplace_back(read_file(file).value_or(""));
    const std::string folder = parent_path(file);
    for (const std::string_view keyword : kKeywords) {
      for_each_directive(text, keyword,
                         [&](char mark, std::string_view rest) { obey(mark, rest, folder); });
    }
  }

  static bool is_text(std::string_view start) { return !contains(start, '\0'); }

  void obey(char mark, std::string_view rest, const std::string& folder) {
    const bool goes_on = rest.starts_with("_next");
    if (goes_on) rest.remove_prefix(5);
    const size_t start = rest.find_first_not_of(" \t\r\n\\(");
    if (start == kNone) return;
    const char opener = rest[start];
    if (!contains(std::string_view("\"'<"), opener)) {
      if (start > 0 && mark != '\n') computed_[folder].push_back(rest);
      return;
    }
    std::string_view name = rest.substr(start + 1);
    name = name.substr(0, name.find_first_of(opener == '<' ? ">" : "\"'\\"));
    if (name.empty()) return;
    follow(name, opener == '<' ? "" : folder, mark == '#' && !goes_on);
    if (mark == '.') follow(name, ".", false);
  }

  void define(std::string_view definition) {
    const size_t start = definition.find_first_not_of(" \t");
    const size_t end = definition.find_first_of(" \t(=", start);
    if (end != kNone)
      macros_.emplace(definition.substr(start, end - start), definition.substr(end));
  }

  // Whatever looks like a file's name in anything that such an operand could expand to.
  void follow_macros() {
    for (; indexed_ < texts_.size(); ++indexed_) {
      for_each_directive(texts_[indexed_], "define", [&](char mark, std::string_view rest) {
        if (mark == '#') define(rest);
      });
    }
    std::vector<std::string_view> bodies;
    for (const auto& [folder, operands] : computed_)
      bodies.insert(bodies.end(), operands.begin(), operands.end());
    std::set<std::string_view> words;
    while (!bodies.empty()) {
      const std::string_view body = bodies.back();
      bodies.pop_back();
      for (const std::string_view word : split_words(body, " \t\r\n\\\"'<>(),=#*")) {
        if (!words.insert(word).second) continue;
        const auto [first, last] = macros_.equal_range(word);
        for (auto macro = first; macro != last; ++macro) bodies.push_back(macro->second);
      }
    }
    for (const std::string_view word : words) {
      if (word.find_first_of("./") == kNone || word.find_first_not_of("./") == kNone) continue;
      for (const auto& [folder, operands] : computed_) follow(word, folder, false);
    }
  }

  std::vector<std::pair<std::string, std::set<std::string, std::less<>>>> folders_;  // and entries
  std::vector<std::string> found_;
  std::vector<std::string> pending_;
  std::map<std::string, bool> tried_;
  std::set<std::string> searched_;
  std::set<std::tuple<dev_t, ino_t, ino_t>> seen_;
  std::deque<std::string> texts_;
  size_t indexed_ = 0;  // how many of them macros_ covers
  std::multimap<std::string_view, std::string_view> macros_;
  std::map<std::string, std::vector<std::string_view>> computed_;  // operands, by folder
};

}  // namespace

std::vector<std::string> included_by(const Sources& sources) { return Search(sources).run(); }

}  // namespace lb::remote
