#pragma once

#include <string_view>

namespace lb::daemons {

// The ways in which machines on a ring aggregate their loads (Schneider 2007, section 7.2).
enum class Scheme { kSymmetric, kAsymmetric, kJelasity };
constexpr std::string_view kSchemeNames[] = {"symmetric", "asymmetric", "jelasity"};

}  // namespace lb::daemons
