find_package(Boost 1.81 REQUIRED COMPONENTS json filesystem)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

lb_part(daemons/config USES lb_remote)

lb_part(daemons/policy USES lb_daemons_config)

lb_part(daemons/accounts USES lb_daemons_config)

lb_part(daemons/sim USES lb_daemons_accounts lb_daemons_policy PRIVATE fmt::fmt)

lb_part(daemons/common
  USES lb_daemons_config
  PRIVATE Boost::headers CLI11::CLI11 spdlog::spdlog Threads::Threads)

# lb_daemon(NAME [target...]) makes a program of the folder NAME.
function(lb_daemon name)
  lb_part(daemons/${name} USES lb_daemons_common ${ARGN})
  add_executable(${name} ${PROJECT_SOURCE_DIR}/daemons/${name}/main.cpp)
  # Of a template's copies the linker keeps the first, which must not be one from code at -O0.
  target_link_libraries(${name} PRIVATE lb_base lb_remote lb_daemons_config ${ARGN} lb_daemons_${name})
  install(TARGETS ${name})
endfunction()

lb_daemon(lbsm lb_daemons_policy)
lb_daemon(lbrm lb_daemons_accounts lb_daemons_policy)
lb_daemon(lblim lb_daemons_policy OpenSSL::Crypto)
lb_daemon(lbnet lb_daemons_policy OpenSSL::SSL)
lb_daemon(lbtim lb_daemons_policy)

add_subdirectory(lbc)
add_subdirectory(system)

# This runs once, and takes several times as long to compile with optimisation.
set_source_files_properties(common/options.cpp PROPERTIES COMPILE_OPTIONS -O0)
