find_package(Boost 1.81 REQUIRED COMPONENTS json filesystem)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

lb_part(daemons/config
  SOURCES config/config_files.cpp config/config_text.cpp config/guarded_files.cpp config/lbrc.cpp
          config/load.cpp config/local_names.cpp config/receive_config.cpp config/roster.cpp
          config/send_config.cpp
  USES lb_remote)

lb_part(daemons/policy
  SOURCES policy/acceptance.cpp policy/costs.cpp policy/departure.cpp policy/escapes.cpp
          policy/hints.cpp policy/ledger.cpp policy/scheduler.cpp policy/turnstile.cpp
  USES lb_daemons_config)

lb_part(daemons/accounts SOURCES accounts/books.cpp accounts/record.cpp USES lb_daemons_config)

lb_part(daemons/common
  SOURCES common/daemon.cpp common/event_loop.cpp common/load_feed.cpp common/log.cpp
          common/machine_config.cpp common/options.cpp common/presence.cpp common/question.cpp
          common/server.cpp common/session.cpp common/site_folders.cpp
  USES lb_daemons_config
  PRIVATE Boost::headers CLI11::CLI11 spdlog::spdlog Threads::Threads)

# lb_daemon(NAME [SOURCES file...] [USES target...]) makes a program of the folder NAME.
function(lb_daemon name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  list(TRANSFORM arg_SOURCES PREPEND ${name}/)
  add_executable(${name} ${name}/main.cpp)
  install(TARGETS ${name})
  if(arg_SOURCES)
    lb_part(daemons/${name} SOURCES ${arg_SOURCES} USES lb_daemons_common ${arg_USES})
    target_link_libraries(${name} PRIVATE lb_daemons_${name})
  else()
    target_link_libraries(${name} PRIVATE lb_daemons_common ${arg_USES})
  endif()
endfunction()

lb_daemon(lbsm SOURCES hint_book.cpp task_informant.cpp USES lb_daemons_policy)
lb_daemon(lbrm
  SOURCES adaptation.cpp examiner.cpp switchboard.cpp task_register.cpp trial_run.cpp
  USES lb_daemons_accounts lb_daemons_policy)
lb_daemon(lblim SOURCES sampler.cpp)
lb_daemon(lbtim USES lb_daemons_policy)
lb_daemon(lbnet
  SOURCES customs.cpp dial.cpp inbound.cpp outbound.cpp roster_feed.cpp tls.cpp tunnel.cpp
  USES lb_daemons_policy OpenSSL::SSL)
lb_daemon(lbc
  SOURCES acct.cpp certificates.cpp children.cpp command_line.cpp components.cpp control.cpp
          default_configs.cpp enquiry.cpp host_agent.cpp hosts.cpp json.cpp rule_tests.cpp site.cpp
          status.cpp survey.cpp table.cpp top.cpp up.cpp
  USES lb_daemons_lblim lb_daemons_lbrm Boost::filesystem Boost::json CLI11::CLI11 fmt::fmt
       OpenSSL::Crypto Threads::Threads)

add_subdirectory(system)

# These run once, and take several times as long to compile with optimisation.
set_source_files_properties(common/options.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_compile_options(lb_daemons_lbc PRIVATE -O0)
