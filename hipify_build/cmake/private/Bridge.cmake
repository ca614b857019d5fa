# Calls into the Python package, which makes every decision. CMake only describes, and applies the answer.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/Launcher.cmake")

set_property(GLOBAL PROPERTY _hipify_runner "${CMAKE_CURRENT_LIST_DIR}/run.py")
# CMakeCache.txt does not exist yet on a first configure, so mark the folder as one that holds no sources.
if(NOT CMAKE_BINARY_DIR STREQUAL CMAKE_SOURCE_DIR AND NOT EXISTS "${CMAKE_BINARY_DIR}/.hipify-build-folder")
  file(TOUCH "${CMAKE_BINARY_DIR}/.hipify-build-folder")
endif()

function(_hipify_check_python result candidate)
  get_property(runner GLOBAL PROPERTY _hipify_runner)
  execute_process(COMMAND "${candidate}" "${runner}" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

function(_hipify_find_python)
  # pip gives each build a new environment, so what an earlier one cached may be gone.
  if(SKBUILD AND Python_EXECUTABLE)
    set(HIPIFY_PYTHON "${Python_EXECUTABLE}" CACHE FILEPATH "The Python that runs hipify-build" FORCE)
    return()
  endif()
  set(packages "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../..")
  find_program(script hipify-build NO_CACHE)
  get_filename_component(script "${script}" REALPATH)
  cmake_path(GET script PARENT_PATH scripts)
  find_program(HIPIFY_PYTHON NAMES python3 python NAMES_PER_DIR
    HINTS "${packages}/../../../bin" "${packages}/../../Scripts" "${packages}/.venv/bin" "${scripts}"
    VALIDATOR _hipify_check_python DOC "The Python that runs hipify-build" NO_CMAKE_FIND_ROOT_PATH)
  if(NOT HIPIFY_PYTHON)
    message(FATAL_ERROR "hipify-build: no Python 3.11 or later was found. "
                        "Name the one that hipify-build is installed in, with -DHIPIFY_PYTHON=<path>.")
  endif()
endfunction()
_hipify_find_python()

# Add `key=value` to the variable `text`, unless the value is empty.
function(_hipify_describe key value)
  if(NOT value STREQUAL "")
    string(REPLACE "\n" " " value "${value}")
    set(text "${text}${key}=${value}\n" PARENT_SCOPE)
  endif()
endfunction()

function(_hipify_describe_variables)
  foreach(name IN LISTS ARGN)
    _hipify_describe(${name} "${${name}}")
  endforeach()
  set(text "${text}" PARENT_SCOPE)
endfunction()

# Run a step on the request file. The caller then includes "${request}.cmake".
function(_hipify_ask step request)
  get_property(runner GLOBAL PROPERTY _hipify_runner)
  execute_process(COMMAND "${HIPIFY_PYTHON}" "${runner}" ${step} "${request}"
                  RESULT_VARIABLE failed ERROR_VARIABLE said WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}")
  if(failed)
    # An indented line is not re-wrapped.
    string(REPLACE "\n" "\n " said " ${said}")
    message(FATAL_ERROR "${said}")
  endif()
endfunction()

# The remaining functions are called by answers, with `request` set.

# An always-run step with byproducts rebuilds the least under both Ninja and Make, and restores a deleted output.
function(_hipify_add_driver name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OUTPUTS;AFTER")
  get_property(runner GLOBAL PROPERTY _hipify_runner)
  add_custom_target(${name} COMMAND "${HIPIFY_PYTHON}" "${runner}" generate "${request}"
    BYPRODUCTS ${arg_OUTPUTS} WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" COMMENT "Checking the HIP tree" VERBATIM)
  if(arg_AFTER)
    add_dependencies(${name} ${arg_AFTER})
  endif()
endfunction()

function(_hipify_compile_through_us target)
  get_property(runner GLOBAL PROPERTY _hipify_runner)
  _hipify_use_launcher(${target} "${HIPIFY_PYTHON}" "${runner}" cc)
endfunction()

# HIP_LINKER_LAUNCHER needs CMake 4.1.
function(_hipify_link_through_us target)
  get_property(runner GLOBAL PROPERTY _hipify_runner)
  get_property(own TARGET ${target} PROPERTY RULE_LAUNCH_LINK)
  set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK "${own} \"${HIPIFY_PYTHON}\" \"${runner}\" cc")
endfunction()

function(_hipify_add_audit name)
  get_property(runner GLOBAL PROPERTY _hipify_runner)
  add_custom_target(${name} COMMAND "${HIPIFY_PYTHON}" "${runner}" audit "${request}"
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" COMMENT "Auditing the ROCm build" VERBATIM)
endfunction()

function(_hipify_watch)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "FILES;GLOBS")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_FILES})
  if(arg_GLOBS)
    file(GLOB unused LIST_DIRECTORIES true CONFIGURE_DEPENDS ${arg_GLOBS})
  endif()
endfunction()
