# pool_test(NAME ARGUMENT...)
function(pool_test name)
  add_test(NAME pool.${name}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${ARGN})
  set(environment LBSH_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  if(LBSH_SANITIZE)
    list(APPEND environment LBSH_SANITIZED=1)
  endif()
  set_tests_properties(pool.${name} PROPERTIES
                       ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

foreach(topic differential faults files lbc placement)
  pool_test(${topic} test_${topic}.Loopback)
endforeach()
foreach(topic accounts clocks completions control hints install keepers lbrun liblb limits make movable
              protocol rules soak spec terminal verdicts waiting)
  pool_test(${topic} test_${topic})
endforeach()
pool_test(descriptors test_exhaustion.Descriptors)
pool_test(loads test_loads.Ring test_loads.LargePool test_loads.Broadcast)
pool_test(manual test_manual.Pages test_manual.Demo)
pool_test(policies test_policies)
pool_test(none test_placement.NoPool)
pool_test(ordinary_user --ordinary-user
          test_differential.Loopback test_lbc.Loopback test_placement.Loopback test_rules
          test_terminal)

# These need root and cgroup v1, and are skipped without.
foreach(topic differential faults lbc placement)
  pool_test(hosts.${topic} test_${topic}.Hosts)
endforeach()
pool_test(hosts.exhaustion test_exhaustion.Disk test_exhaustion.Processes)
pool_test(hosts.files test_files.OneKernel test_files.TwoKernels)
pool_test(hosts.loads test_loads.Site)
pool_test(hosts.manual test_manual.Hosts)
foreach(topic package site slurm ssh)
  pool_test(hosts.${topic} test_${topic})
endforeach()

# Its thousand tasks would starve any test that ran beside it.
set_tests_properties(pool.soak PROPERTIES RUN_SERIAL ON)
