#pragma once

#include "remote/relay/stream.hpp"

namespace lb::remote {

// Runs beside a kernel pipe between two tasks of one machine, from keeper to keeper. The pipe's end
// looks the same whether the writer finished or was lost; this tells the reader's keeper which.
class Lifeline : public Stream {
 public:
  Lifeline(Link& link, int id) : Stream(link, id, duplicate(link.fd())) {}

  std::optional<short> interest() const override { return std::nullopt; }
  void ready(short /*events*/) override {}
  void receive(const Frame& /*frame*/) override { other_task_ended_ = true; }
  bool needs_link() const override { return !other_task_ended_; }

  void task_ended() override {
    send(FrameKind::kEnd);
    finish();
  }

 private:
  bool other_task_ended_ = false;
};

}  // namespace lb::remote
