lb_daemon(lbc lb_daemons_accounts lb_daemons_policy lb_daemons_lblim lb_daemons_lbrm lb_daemons_sim
          Boost::filesystem Boost::json CLI11::CLI11 fmt::fmt
          OpenSSL::Crypto Threads::Threads)
# It runs once, and takes several times as long to compile with optimisation.
target_compile_options(lb_daemons_lbc PRIVATE -O0)
# But these may go through millions of records.
set_source_files_properties(report/acct.cpp report/json_text.cpp report/table.cpp PROPERTIES COMPILE_OPTIONS -O2)
