#include "base/descriptors.hpp"

#include <fcntl.h>

#include <catch2/catch.hpp>

#include "base/io.hpp"
#include "base/words.hpp"
#include "remote/wire/frame.hpp"
#include "remote/wire/socket.hpp"

using namespace lb;
using namespace lb::wire;

TEST_CASE("every open descriptor is listed, however high") {
  const Fd path(::open("/", O_PATH | O_CLOEXEC));
  CHECK(contains(open_descriptors().value(), path.get()));
  for (const int lowest : {63, 64, 65, 700}) {
    const Fd high(::fcntl(path.get(), F_DUPFD_CLOEXEC, lowest));
    CHECK(contains(open_descriptors().value(), high.get()));
  }
}

TEST_CASE("a read goes straight into a frame") {
  Pipe pipe = make_pipe().value();
  ByteQueue queue;
  write_all(pipe.write.get(), "0123456789abc");
  pipe.write.reset();
  for (const ssize_t expected : {10, 3, 0})
    CHECK(read_into_frame(queue, 17, pipe.read.get(), 10) == expected);
  CHECK(take_frame(queue).value().payload == "0123456789");
  const Frame last = take_frame(queue).value();
  CHECK((last.kind == FrameKind::kData && last.stream == 17 && last.payload == "abc"));
  CHECK(queue.empty());
}

TEST_CASE("a parcel arrives whole or not at all") {
  int ends[2];
  REQUIRE(::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
  Fd sender(ends[0]);
  const Fd receiver(ends[1]);
  const Pipe pipe = make_pipe().value();
  CHECK_FALSE(send_parcel(sender.get(), std::string(kLargestParcel + 1, 'x'), {}));
  CHECK_FALSE(send_parcel(sender.get(), "x", std::vector(kMostDescriptorsInParcel + 1, 0)));
  CHECK(send_parcel(sender.get(), "bare", {}));
  CHECK(send_parcel(sender.get(), "laden", std::vector{pipe.read.get(), pipe.write.get()}));
  sender.reset();

  CHECK(receive_parcel(receiver.get()).bytes == "bare");
  const Parcel parcel = receive_parcel(receiver.get());
  REQUIRE((parcel.bytes == "laden" && parcel.descriptors.size() == 2));
  write_all(parcel.descriptors[1].get(), "abc");
  CHECK(unread_bytes(pipe.read.get()) == 3);
  CHECK(receive_parcel(receiver.get()).bytes.empty());
}
