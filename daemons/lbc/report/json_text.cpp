#include "daemons/lbc/report/json_text.hpp"

#include <charconv>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace lb::daemons {
namespace {

namespace json = boost::json;

void append(std::string& text, const json::value& value) {
  const char* comma = "";
  if (const json::object* object = value.if_object()) {
    text += '{';
    for (const auto& member : *object) {
      text.append(std::exchange(comma, ",")).append(json::serialize(member.key())) += ':';
      append(text, member.value());
    }
    text += '}';
  } else if (const json::array* array = value.if_array()) {
    text += '[';
    for (const json::value& element : *array) append(text += std::exchange(comma, ","), element);
    text += ']';
  } else if (const double* number = value.if_double()) {
    char digits[400];  // room for any double
    text.append(digits,
                std::to_chars(digits, std::end(digits), *number, std::chars_format::fixed).ptr);
  } else {
    text += json::serialize(value);
  }
}

}  // namespace

std::string json_text(const json::value& value) {
  std::string text;
  append(text, value);
  return text;
}

}  // namespace lb::daemons
