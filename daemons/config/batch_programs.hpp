#pragma once

#include "base/words.hpp"

namespace lb::daemons {

// Programs that read their input, write a result that does not depend on the machine, and end. They
// are eligible by default.
constexpr std::string_view kBatchPrograms[] = {
    "cc c++ gcc g++ clang clang++ gfortran",
    "gzip gunzip zcat pigz bzip2 bunzip2 bzcat xz unxz xzcat lzma lzip lz4 brotli",
    "zstd unzstd zstdcat",
    "sort",
    "cksum md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum",
    "flac lame cwebp dwebp cjpeg djpeg jpegtran optipng pngquant",
};

inline bool is_batch_program(std::string_view name) {
  return std::ranges::any_of(kBatchPrograms, [&](std::string_view names) {
    return names.find(name) != std::string_view::npos && contains(split_words(names, " "), name);
  });
}

}  // namespace lb::daemons
