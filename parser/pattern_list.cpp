#include "parser/pattern_list.hpp"

#include "parser/bracket.hpp"

namespace lb::parser {

std::vector<std::string_view> split_patterns(std::string_view list) {
  std::vector<std::string_view> patterns;
  for (size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    for (end = start; end < list.size() && list[end] != ':'; ++end) {
      std::string_view rest = list.substr(end + 1);
      if (list[end] == '[' && Bracket::take(rest)) end = list.size() - rest.size() - 1;
    }
    patterns.push_back(list.substr(start, end - start));
  }
  return patterns;
}

}  // namespace lb::parser
