# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_LBSH_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(liblb_examples C)

find_package(liblb REQUIRED)
foreach(example compress loads place primes)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} liblb::lb)
endforeach()
