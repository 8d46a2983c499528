# Finds all that the project needs of others. Each comes from its folder in HEADWAY_SOURCES if it has
# one there, and otherwise from wherever CMake or pkg-config finds it installed.
set(HEADWAY_SOURCES "" CACHE PATH
  "Holds source folders to use, with glfw, glad, cglm, stb, dejavu, jansson or check in their names")

function(headway_source_folder result name)
  set(${result} "" PARENT_SCOPE)
  if(HEADWAY_SOURCES)
    file(GLOB candidates ${HEADWAY_SOURCES}/*${name}*)
    foreach(candidate IN LISTS candidates)
      if(IS_DIRECTORY ${candidate})
        set(${result} ${candidate} PARENT_SCOPE)
      endif()
    endforeach()
  endif()
endfunction()

# Configures another project, with the options that follow as NAME=VALUE.
function(headway_build_from folder name)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # its option() heeds our variables
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5) # CMake 4 refuses a project that names an older one
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  foreach(option IN LISTS ARGN)
    string(REPLACE = ";" option ${option})
    set(${option})
  endforeach()
  string(APPEND CMAKE_C_FLAGS " -w")
  add_subdirectory(${folder} ${name} SYSTEM ${exclusion})
endfunction()

# Defines dep::NAME from pkg-config's module of that name.
function(headway_find_module name advice)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(headway_${name} QUIET IMPORTED_TARGET GLOBAL ${name})
  if(NOT headway_${name}_FOUND)
    message(FATAL_ERROR "pkg-config does not find ${name}. Install it, or ${advice}.")
  endif()
  add_library(dep::${name} ALIAS PkgConfig::headway_${name})
endfunction()

# A file that is compiled in, and so is the same for every target system.
function(headway_find_data result file source)
  headway_source_folder(folder ${source})
  find_path(${result} ${file} HINTS ${folder} ${ARGN} NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${result})
    message(FATAL_ERROR "${file} was not found. Install ${source}, put its source folder in "
                        "HEADWAY_SOURCES, or set ${result} to the folder that holds the file.")
  endif()
endfunction()

# ---- The library ----

find_package(Threads REQUIRED)
headway_find_data(HEADWAY_CGLM_INCLUDE cglm/cglm.h cglm PATH_SUFFIXES include)
headway_find_data(HEADWAY_STB_INCLUDE stb_truetype.h stb PATH_SUFFIXES stb)

set(HEADWAY_FONT "" CACHE FILEPATH "The built-in font, any TrueType file. Default: DejaVu Sans")
if(NOT HEADWAY_FONT)
  list(TRANSFORM CMAKE_SYSTEM_PREFIX_PATH APPEND /share/fonts OUTPUT_VARIABLE font_folders)
  headway_find_data(HEADWAY_DEJAVU DejaVuSans.ttf dejavu
    PATHS ${font_folders} /Library/Fonts $ENV{HOME}/Library/Fonts $ENV{HOME}/.local/share/fonts
          $ENV{WINDIR}/Fonts $ENV{LOCALAPPDATA}/Microsoft/Windows/Fonts
    PATH_SUFFIXES ttf truetype/dejavu dejavu-sans-fonts dejavu TTF truetype)
  set(HEADWAY_FONT ${HEADWAY_DEJAVU}/DejaVuSans.ttf)
endif()

if(HEADWAY_GL)
  headway_source_folder(glfw_folder glfw)
  if(TARGET glfw)
    message(STATUS "Using the GLFW that the project already has")
  elseif(glfw_folder)
    headway_build_from(${glfw_folder} glfw GLFW_BUILD_DOCS=OFF GLFW_BUILD_EXAMPLES=OFF
      GLFW_BUILD_TESTS=OFF GLFW_INSTALL=${HEADWAY_INSTALL})
  else()
    find_package(glfw3 3.3 REQUIRED)
  endif()

  if(HEADWAY_EGL)
    find_package(OpenGL REQUIRED COMPONENTS EGL)
  endif()

  headway_source_folder(glad_folder glad)
  if(glad_folder)
    find_package(Python3 REQUIRED)
    set(HEADWAY_GLAD ${CMAKE_COMMAND} -E env PYTHONPATH=${glad_folder} ${Python3_EXECUTABLE} -m glad)
  else()
    find_program(HEADWAY_GLAD glad DOC "The generator of glad 2")
    if(NOT HEADWAY_GLAD)
      message(FATAL_ERROR "The program glad was not found. Install it with `pip install glad2`, "
                          "or put its source folder in HEADWAY_SOURCES.")
    endif()
  endif()
endif()

if(NOT HEADWAY_BUILD_TOOLS AND NOT HEADWAY_BUILD_TESTS)
  return()
endif()

# ---- The tools and the tests ----

set(exclusion EXCLUDE_FROM_ALL)

headway_source_folder(jansson_folder jansson)
if(jansson_folder)
  headway_build_from(${jansson_folder} jansson JANSSON_BUILD_DOCS=OFF JANSSON_EXAMPLES=OFF
    JANSSON_INSTALL=OFF JANSSON_WITHOUT_TESTS=ON)
  target_include_directories(jansson INTERFACE ${PROJECT_BINARY_DIR}/jansson/include)
  add_library(dep::jansson ALIAS jansson)
else()
  headway_find_module(jansson "put its source folder in HEADWAY_SOURCES")
endif()

if(HEADWAY_BUILD_TESTS)
  headway_source_folder(check_folder check)
  if(check_folder)
    headway_build_from(${check_folder} check BUILD_TESTING=OFF)
    if(WIN32) # where it would put a clock that stands still in the place of MinGW's
      target_compile_definitions(check PRIVATE clock_gettime=check_clock_gettime)
    endif()
    add_library(dep::check ALIAS check)
  else()
    headway_find_module(check "put its source folder in HEADWAY_SOURCES")
  endif()
endif()

if(HEADWAY_BUILD_TOOLS)
  # Some systems ship stb's image functions compiled, and the rest only its headers.
  add_library(headway_stb INTERFACE)
  add_library(dep::stb ALIAS headway_stb)
  target_include_directories(headway_stb SYSTEM INTERFACE ${HEADWAY_STB_INCLUDE})
  find_library(HEADWAY_STB_LIBRARY stb)
  if(HEADWAY_STB_LIBRARY)
    target_link_libraries(headway_stb INTERFACE ${HEADWAY_STB_LIBRARY})
  else()
    add_library(headway_stb_images STATIC)
    foreach(part image image_write)
      string(TOUPPER ${part} macro)
      file(CONFIGURE OUTPUT stb/${part}.c
        CONTENT "#define STB_${macro}_IMPLEMENTATION\n#include <stb_${part}.h>\n")
      target_sources(headway_stb_images PRIVATE ${PROJECT_BINARY_DIR}/stb/${part}.c)
    endforeach()
    target_include_directories(headway_stb_images SYSTEM PRIVATE ${HEADWAY_STB_INCLUDE})
    target_link_libraries(headway_stb INTERFACE headway_stb_images)
  endif()

  find_package(ZLIB REQUIRED)
  if(NOT WIN32) # which decodes and compares text by itself
    find_package(Iconv REQUIRED)
    foreach(module icu-i18n icu-uc)
      headway_find_module(${module} "set HEADWAY_BUILD_TOOLS to OFF")
    endforeach()
  endif()

  # The benchmark's rivals and some examples look for what they can do without.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(headway_gdal QUIET gdal)
  option(HEADWAY_GIS "Let the viewer read GIS files, through GDAL" ${headway_gdal_FOUND})
  if(HEADWAY_GIS)
    foreach(module gdal geos)
      headway_find_module(${module} "set HEADWAY_GIS to OFF")
    endforeach()
  else()
    message(STATUS "Without GDAL, the viewer reads no GIS files")
  endif()
endif()
