#[=======================================================================[.rst:
HipifyOnnxRuntime
-----------------

.. command:: hipify

  ::

    hipify(<dir> <list variable> <out cc variable> <out cu variable>)

  ONNX Runtime's function. It translates ``${REPO_ROOT}/<dir>/cuda``, less the files that the list's CMake globs
  match, into ``amdgpu/`` in the current binary folder. The second result holds the ``.cu`` and ``.cuh`` files.
  It enables no language.
#]=======================================================================]
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/private/Bridge.cmake")

function(hipify _hipify_dir _hipify_list _hipify_cc _hipify_cu)
  set(patterns ${${_hipify_list}})
  if(NOT IS_DIRECTORY "${REPO_ROOT}")
    message(FATAL_ERROR "hipify: set REPO_ROOT to the folder that ${_hipify_dir} lies in.")
  endif()
  set(request "${CMAKE_CURRENT_BINARY_DIR}/hipify/onnxruntime")
  get_property(text DIRECTORY PROPERTY _hipify_onnxruntime_request)
  if(NOT text)
    set(out "${CMAKE_CURRENT_BINARY_DIR}/amdgpu")
    file(RELATIVE_PATH driver "${CMAKE_BINARY_DIR}" "${out}")
    string(MAKE_C_IDENTIFIER "${driver}" driver)
    set(driver hipify-generate-${driver})
    set(text "[run]\n")
    _hipify_describe_variables(out driver REPO_ROOT HIPIFY_CONFIG HIPIFY_STRICT)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _hipify_finish_onnxruntime ${driver})")
  endif()
  string(APPEND text "[call]\ndir=${_hipify_dir}\nvariable=${_hipify_list}\nfile=${CMAKE_CURRENT_LIST_FILE}\n")
  _hipify_describe_variables(patterns)
  set(index 0)
  foreach(pattern IN LISTS patterns)
    file(GLOB_RECURSE matches "${REPO_ROOT}/${_hipify_dir}/cuda/${pattern}")
    _hipify_describe(matches${index} "${matches}")
    math(EXPR index "${index} + 1")
  endforeach()
  set_property(DIRECTORY PROPERTY _hipify_onnxruntime_request "${text}")
  file(WRITE "${request}" "${text}")
  _hipify_ask(list "${request}")
  include("${request}.cmake")

  set(units ${cu_files})
  list(FILTER units EXCLUDE REGEX "\\.cuh$")
  set_property(SOURCE ${cc_files} ${cu_files} PROPERTY GENERATED TRUE)
  set_property(SOURCE ${units} PROPERTY LANGUAGE HIP)
  set(${_hipify_cc} "${cc_files}" PARENT_SCOPE)
  set(${_hipify_cu} "${cu_files}" PARENT_SCOPE)
endfunction()

function(_hipify_finish_onnxruntime driver)
  set(request "${CMAKE_CURRENT_BINARY_DIR}/hipify/onnxruntime")
  _hipify_ask(configure "${request}")
  include("${request}.cmake")
  if(NOT TARGET hipify-audit-onnxruntime)
    _hipify_add_audit(hipify-audit-onnxruntime)
  endif()
  # Translated files include the support headers from the top of the tree.
  set(out "${CMAKE_CURRENT_BINARY_DIR}/amdgpu")
  get_property(targets DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    get_property(type TARGET ${target} PROPERTY TYPE)
    string(FIND "${sources}" "${out}/" position)
    if(position GREATER -1 AND NOT type STREQUAL "UTILITY")
      add_dependencies(${target} ${driver})
      target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${out}>")
      _hipify_compile_through_us(${target})
    endif()
  endforeach()
endfunction()
