cmake_minimum_required(VERSION 3.25)
project(lbsh VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

option(LBSH_WERROR "Treat compiler warnings as errors" OFF)
option(LBSH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LBSH_LTO "Optimise the shell across source files" ON)
option(BUILD_TESTING "Build the tests" ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=mold -Wl,--gc-sections -Wl,--as-needed)
add_compile_definitions(LBSH_VERSION="${PROJECT_VERSION}")
if(LBSH_WERROR)
  add_compile_options(-Werror)
endif()
if(LBSH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
include(cmake/parts.cmake)

add_subdirectory(base)
add_subdirectory(parser)
add_subdirectory(planner)
add_subdirectory(remote)
add_subdirectory(shell)
add_subdirectory(daemons)

install(TARGETS lbsh lbrun)
include(cmake/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
