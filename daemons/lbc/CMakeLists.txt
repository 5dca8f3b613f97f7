lb_daemon(lbc lb_daemons_lblim lb_daemons_lbrm lb_daemons_sim
          Boost::filesystem Boost::json CLI11::CLI11 fmt::fmt
          OpenSSL::Crypto Threads::Threads)
# It runs once, and takes several times as long to compile with optimisation.
target_compile_options(lb_daemons_lbc PRIVATE -O0)
