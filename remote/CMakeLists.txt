lb_part(remote
  SOURCES
    wire/channel.cpp wire/codec.cpp wire/frame.cpp wire/launch.cpp wire/message.cpp
    wire/query.cpp wire/request.cpp wire/socket.cpp
    pool/machine_dir.cpp
    files/claims.cpp files/digest.cpp files/inspector.cpp files/named_paths.cpp files/notes.cpp
    files/programs.cpp files/system.cpp files/witness.cpp
    relay/far_terminal.cpp relay/group_sentinel.cpp relay/keeper.cpp relay/link.cpp
    relay/near_terminal.cpp relay/origin_ends.cpp relay/failure.cpp relay/process_state.cpp
    relay/receipt.cpp relay/reception.cpp relay/relay.cpp relay/signals.cpp relay/sink.cpp relay/source.cpp
    relay/stand_in.cpp relay/survey.cpp relay/task_ends.cpp relay/task_process.cpp
    relay/terminal_demand.cpp relay/terminal_modes.cpp relay/whereabouts.cpp
    client/command.cpp client/job.cpp client/job_reserve.cpp client/job_start.cpp
    client/offer.cpp client/pool_view.cpp client/send_manager.cpp
  USES lb_base lb_planner)

add_executable(lbrun lbrun/main.cpp)
target_link_libraries(lbrun PRIVATE lb_remote)
# It starts once for every command, and the shared library would double that time.
target_link_options(lbrun PRIVATE -static-libstdc++ -static-libgcc)
