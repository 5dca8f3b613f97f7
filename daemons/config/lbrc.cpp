#include "daemons/config/lbrc.hpp"

#include "base/paths.hpp"
#include "daemons/config/config_files.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/spelling.hpp"

namespace lb::daemons {
namespace {

constexpr std::string_view kKeywords[] = {"RUN", "PROGRAM", "SENDFILE", "RECEIVEFILE", "MAXTASKS"};

std::string component_in(const ConfigLine& line, const std::string& word) {
  const std::string component = component_named(word);
  if (component.empty())
    line.place.fail(in_quotes(word) + " is none of lbnet, lblim, lbtim, lbrm and lbsm");
  return component;
}

// Nothing goes in or out without lbnet, and nobody is sent work without a load from lblim.
std::vector<std::string> components_in(const ConfigLine& line) {
  std::vector<std::string> components = {"lbnet", "lblim"};
  for (const std::string& word : line.some_values()) {
    if (lower_case(word) == "send") {
      components.insert(components.end(), {"lbtim", "lbsm"});
    } else {
      components.push_back(lower_case(word) == "receive" ? "lbrm" : component_in(line, word));
    }
  }
  return components;
}

const std::string& last_value(const ConfigLine& line, size_t count, const std::string& form) {
  if (line.values.size() != count) line.place.fail("expected " + line.keyword + ' ' + form);
  return line.values.back();
}

}  // namespace

std::string component_named(std::string_view word) {
  const std::string name = lower_case(word);
  if (name == "lim" || name == "tim") return "lb" + name;
  return contains(kDaemons, name) ? name : "";
}

bool is_lbrc_keyword(std::string_view keyword) { return contains(kKeywords, keyword); }

Lbrc parse_lbrc(std::string_view text, const std::string& file) {
  Lbrc lbrc;
  const std::string folder = parent_path(file);
  std::vector<std::string> chosen;
  for (const ConfigLine& line : all_lines(text, file)) {
    if (line.keyword == "RUN") {
      std::ranges::copy(components_in(line), std::back_inserter(chosen));
    } else if (line.keyword == "PROGRAM") {
      const std::string path = path_from(folder, last_value(line, 2, "component path"));
      lbrc.programs[component_in(line, line.values[0])] = path;
    } else if (line.keyword == "SENDFILE") {
      lbrc.send_file = path_from(folder, last_value(line, 1, "path"));
    } else if (line.keyword == "RECEIVEFILE") {
      lbrc.receive_file = path_from(folder, last_value(line, 1, "path"));
    } else if (line.keyword == "MAXTASKS") {
      lbrc.tasks_per_user = to_number<size_t>(last_value(line, 1, "number")).value_or(0);
      if (lbrc.tasks_per_user == 0) line.place.fail("MAXTASKS needs a whole number above 0");
    } else {
      line.place.fail("expected RUN, PROGRAM, SENDFILE, RECEIVEFILE or MAXTASKS, not " +
                      in_quotes(line.keyword) + suggestion(line.keyword, kKeywords));
    }
  }
  if (!chosen.empty())
    std::erase_if(lbrc.components, [&](const auto& name) { return !contains(chosen, name); });
  return lbrc;
}

Lbrc load_lbrc(const remote::MachineDir& dir) {
  const std::string path = dir.config(kLbrcFile);
  if (!is_absent(path)) return parse_lbrc(read_guarded_file(path), path);
  const bool only_receives = ::access(dir.file(kReceiverMarker).c_str(), F_OK) == 0;
  return only_receives ? parse_lbrc("RUN receive", path) : Lbrc();
}

}  // namespace lb::daemons
