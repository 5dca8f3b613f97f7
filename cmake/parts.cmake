# lb_part(FOLDER [EXCEPT subfolder...] [USES target...] [PRIVATE target...])
#
# Makes the library lb_FOLDER (slashes become underscores) of every source beneath the folder but
# main.cpp. Its include path holds only a link to its own folder and to those of the parts that it
# USES, so an include that points the wrong way does not compile.
function(lb_part folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXCEPT;USES;PRIVATE")
  string(REPLACE "/" "_" name "lb_${folder}")
  set(view ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  foreach(excluded main.cpp ${arg_EXCEPT})
    list(FILTER sources EXCLUDE REGEX "/${folder}/${excluded}(/|$)")
  endforeach()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()
