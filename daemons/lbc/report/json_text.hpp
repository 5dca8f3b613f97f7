#pragma once

#include <string>

namespace boost::json {
class value;
}

namespace lb::daemons {

// As boost::json::serialize(), which would write 91.5 as 9.15E1.
std::string json_text(const boost::json::value& value);

}  // namespace lb::daemons
