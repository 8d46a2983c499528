# The CMake package in PACKAGE has the header's version, and accepts a request for any up to that.

# Asks as find_package(headway MAJOR.MINOR) does.
function(expect major minor expected)
  set(PACKAGE_FIND_VERSION ${major}.${minor})
  set(PACKAGE_FIND_VERSION_MAJOR ${major})
  set(PACKAGE_FIND_VERSION_MINOR ${minor})
  include(${PACKAGE}/headway-config-version.cmake)
  if(NOT PACKAGE_VERSION STREQUAL version)
    message(FATAL_ERROR "the package is ${PACKAGE_VERSION}, but core.h says ${version}")
  elseif(NOT PACKAGE_VERSION_COMPATIBLE STREQUAL expected)
    message(FATAL_ERROR "asked for ${major}.${minor}, the package must answer ${expected}")
  endif()
endfunction()

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/../../include/headway/core.h parts REGEX "define HW_VERSION_")
list(TRANSFORM parts REPLACE ".* " "")
list(JOIN parts . version)
list(GET parts 0 major)
list(GET parts 1 minor)
math(EXPR next_minor "${minor} + 1")

expect(0 1 TRUE)
expect(${major} ${minor} TRUE)
expect(${major} ${next_minor} FALSE)
