// Fingerprints of the contents of a file or a whole folder. They detect accidental differences
// between two machines that trust each other; they are not cryptographic.
#pragma once

#include "remote/files/notes.hpp"

namespace lb::remote {

// Empty if it cannot be read, or is too large to compare.
std::string digest_of(const std::string& path, const Notes& notes);
// Empty unless it was ever needed before. Then it spares the receiver a question.
std::string customary_digest(const std::string& path, const Notes& notes);

}  // namespace lb::remote
