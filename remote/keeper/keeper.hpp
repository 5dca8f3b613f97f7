#pragma once

#include "remote/keeper/task_process.hpp"
#include "remote/relay/signals.hpp"

namespace lb::remote {

// One of a task's pipes from UPIP: a connection to the keeper at its other end, which carries the
// data unless both are on one machine and have a kernel pipe.
struct PipeEnd {
  Fd local;
  wire::Channel far;
  std::string machine;
};

// An accepted task, ready to start.
struct Charge {
  wire::TaskRequest task;
  wire::Launch launch;
  std::map<size_t, Fd> files;
  PipeEnd in;
  PipeEnd out;
  Fd token;  // its accounting entry; lbrm counts the task until that is ended or closed
  // The origin gets one of these two. Only once the task has its process and its descriptors is it
  // accepted, so a machine that is short of either costs nobody a result.
  std::string acceptance;
  std::function<std::string(const std::string& reason)> refusal;
};

// A task like the last one need not be looked at early, to find out whether it sleeps.
struct LastTask {
  std::string program;
  std::chrono::microseconds worked_for{0};  // 0 if it may have slept
};

// The stand-in's mirror image: starts the task, relays for it, and reports its end. Returns when
// nothing is left to relay. If the stand-in goes first, the task and its children are killed.
// Tells whether nothing of the task is left in this process, so that it could keep another.
bool keep(Charge charge, wire::Channel channel, SignalQueue& signals, LastTask& last);

}  // namespace lb::remote
