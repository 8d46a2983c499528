# Installing: the library, its CMake and pkg-config files, the programs, and CPack's packages.
# Every installed file finds the others by a relative path, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staged ${PROJECT_BINARY_DIR}/package)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/headway)
get_target_property(HEADWAY_LIBRARY_TYPE headway TYPE)

install(TARGETS headway EXPORT headway INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/headway TYPE INCLUDE)

install(EXPORT headway NAMESPACE headway:: FILE headway-targets.cmake DESTINATION ${cmake_folder})
configure_file(${CMAKE_CURRENT_LIST_DIR}/headway-config.cmake.in ${staged}/headway-config.cmake @ONLY)
# A program written against one version works with every later one.
write_basic_package_version_file(${staged}/headway-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${staged}/headway-config.cmake ${staged}/headway-config-version.cmake
  DESTINATION ${cmake_folder})

# Whoever links the static library links what it needs too, without having to say --static.
if(HEADWAY_LIBRARY_TYPE STREQUAL "STATIC_LIBRARY")
  set(pc_libs " -pthread -lm")
  if(HEADWAY_GL)
    set(pc_requires "glfw3 >= 3.3")
  endif()
  if(HEADWAY_EGL)
    string(APPEND pc_requires ", egl")
    list(TRANSFORM CMAKE_DL_LIBS PREPEND " -l" OUTPUT_VARIABLE dl)
    string(APPEND pc_libs ${dl})
  endif()
  if(WIN32)
    string(APPEND pc_libs " -lsynchronization -lwinmm")
  endif()
endif()
file(RELATIVE_PATH pc_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/headway.pc.in ${staged}/headway.pc @ONLY)
install(FILES ${staged}/headway.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(program headway-viewer headway-bench)
  if(TARGET ${program})
    if(HEADWAY_LIBRARY_TYPE STREQUAL "SHARED_LIBRARY")
      set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
    endif()
    install(TARGETS ${program})
  endif()
endforeach()

# Notices. Those of the font and the libraries that are compiled in come from their own packages.
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/headway)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/CHANGELOG.md
  ${CMAKE_CURRENT_LIST_DIR}/NOTICE DESTINATION ${doc_folder})
set(packages fonts-dejavu-core libcglm-dev libstb-dev python3-glad)
if(WIN32) # where the programs hold all their libraries
  list(APPEND packages libglfw3-dev libjansson-dev libz-mingw-w64-dev mingw-w64-common gcc-mingw-w64-base)
endif()
foreach(package IN LISTS packages)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${doc_folder}/licenses RENAME ${package})
  endif()
endforeach()

# The manual, with the headers and examples where its links expect them.
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${doc_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/include DESTINATION ${doc_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/tools/examples DESTINATION ${doc_folder}/tools
  PATTERN CMakeLists.txt EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  elseif(LINUX)
    set(CPACK_GENERATOR DEB TGZ)
  else()
    set(CPACK_GENERATOR TGZ)
  endif()
  set(CPACK_STRIP_FILES ${WIN32})
  set(CPACK_PACKAGE_CONTACT "The Headway authors")
  set(CPACK_PACKAGE_DESCRIPTION "The C library with its headers, a train viewer and a benchmark.")
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libglfw3-dev, libegl-dev, libopengl-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1-mesa-dri")
  set(CPACK_SOURCE_IGNORE_FILES /\\\\.git/ /build/)
  include(CPack)
endif()
