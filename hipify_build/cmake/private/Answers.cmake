# The commands that the answer to a description of the targets calls.

# CMake passes silently over a source whose suffix it does not know, or whose language is not enabled.
function(_hipify_add_units target language)
  get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT language IN_LIST enabled)
    message(FATAL_ERROR "hipify-build: ${target} has the ${language} source ${ARGV2}; add ${language} to project().")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY SOURCES ${ARGN})
  foreach(unit IN LISTS ARGN)
    if(NOT unit MATCHES "\\.(c|cc|cpp|cxx|cu)$")
      set_property(SOURCE "${unit}" TARGET_DIRECTORY ${target} PROPERTY LANGUAGE ${language})
    endif()
  endforeach()
endfunction()

function(_hipify_use_tree target root)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "$<BUILD_INTERFACE:hipify::runtime>")
  if(NOT CMAKE_HIP_FLAGS MATCHES "(^| )-O")  # with no build type, clang would not optimise hand-written kernels
    target_compile_options(${target} BEFORE PRIVATE "$<$<AND:$<CONFIG:>,$<COMPILE_LANGUAGE:HIP>>:-O3>")
  endif()
  # The host compiler links by default as for position-independent code, which not every clang makes unasked.
  get_property(is_independent TARGET ${target} PROPERTY POSITION_INDEPENDENT_CODE)
  if(NOT is_independent AND UNIX AND NOT CMAKE_HIP_FLAGS MATCHES "-fPIC|-fpic")
    target_compile_options(${target} BEFORE PRIVATE "$<$<COMPILE_LANGUAGE:HIP>:-fPIE>")
  endif()
  # #line gives paths from the root, so that compiler caches hit in any checkout; a debugger needs the root itself.
  get_property(working_dir TARGET ${target} PROPERTY BINARY_DIR)
  if(CMAKE_GENERATOR MATCHES "Ninja")
    set(working_dir "${CMAKE_BINARY_DIR}")
  endif()
  set(debug "$<CONFIG:Debug,RelWithDebInfo>")
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
    "$<$<AND:${debug},$<COMPILE_LANGUAGE:HIP>>:-fdebug-compilation-dir=${root}>"
    "$<$<AND:${debug},$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>>:-fdebug-prefix-map=${working_dir}=${root}>")
endfunction()

# Separable compilation. The device code of a static library is linked by whatever links the library,
# unless it `resolves` that itself.
function(_hipify_link_device_code target resolves)
  set(options "$<$<LINK_LANGUAGE:HIP>:SHELL:-fgpu-rdc --hip-link>")
  if(CMAKE_HIP_COMPILER_VERSION VERSION_LESS 16)  # whose bundle of device code asks for an executable stack
    list(APPEND options "LINKER:-z,noexecstack")
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>")
  target_link_options(${target} PRIVATE ${options})
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(resolves)
    return()
  elseif(type STREQUAL "STATIC_LIBRARY" AND CMAKE_HIP_COMPILER_VERSION VERSION_LESS 16)
    # This clang looks for device code only in archives named by -l.
    list(APPEND options "$<BUILD_INTERFACE:-L$<TARGET_FILE_DIR:${target}>>"
                        "$<BUILD_INTERFACE:-l$<TARGET_FILE_BASE_NAME:${target}>>")
  endif()
  if(type MATCHES "STATIC|OBJECT")
    target_link_options(${target} INTERFACE ${options})
  endif()
endfunction()

# What archives.py needs to link a static library's device code. ARGN holds the libraries whose device code it uses.
function(_hipify_describe_archive target resolves)
  set(archive "$<TARGET_FILE:${target}>")
  get_property(gpus TARGET ${target} PROPERTY HIP_ARCHITECTURES)
  get_property(CMAKE_HIP_COMPILER GLOBAL PROPERTY _hipify_compiler)
  set(libraries "")
  foreach(library IN LISTS ARGN)
    list(APPEND libraries "$<TARGET_FILE:${library}>")
    if(resolves)
      target_sources(${target} PRIVATE "$<TARGET_OBJECTS:${library}>")
    endif()
  endforeach()
  set(text "[run]\n")
  _hipify_describe_variables(archive gpus libraries resolves CMAKE_HIP_COMPILER CMAKE_AR CMAKE_OBJCOPY)
  file(GENERATE OUTPUT "${request}.archives/${target}-$<CONFIG>" CONTENT "${text}")
  if(NOT resolves)
    set(copy "$<TARGET_FILE:$<TARGET_NAME:${target}>>.resolved")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES_DIRECT
                 "$<INSTALL_INTERFACE:$<$<NOT:$<LINK_LANGUAGE:HIP>>:${copy}>>")
  endif()
endfunction()

# clang's OpenMP code needs LLVM's runtime. That serves GCC's code too, provided that the linker sees it before GCC's.
function(_hipify_link_openmp target)
  get_property(compiler GLOBAL PROPERTY _hipify_compiler)
  file(REAL_PATH "${compiler}" compiler)
  cmake_path(GET compiler PARENT_PATH programs)
  find_library(HIPIFY_OPENMP_LIBRARY NAMES omp libomp.so.5 NAMES_PER_DIR
               HINTS "${programs}/../lib" PATH_SUFFIXES "${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu")
  if(NOT HIPIFY_OPENMP_LIBRARY)
    message(FATAL_ERROR "hipify-build: ${target} compiles CUDA files with OpenMP, and ${compiler} has no OpenMP "
                        "runtime. Install libomp-dev for that clang, or ROCm's openmp-extras-dev.")
  endif()
  set(first "-Wl,--push-state,--no-as-needed,${HIPIFY_OPENMP_LIBRARY},--pop-state")
  foreach(prefix "" INTERFACE_)
    set_property(TARGET ${target} APPEND PROPERTY ${prefix}LINK_OPTIONS "${first}")
    set_property(TARGET ${target} APPEND PROPERTY ${prefix}LINK_LIBRARIES "${HIPIFY_OPENMP_LIBRARY}")  # for the rpath
  endforeach()
endfunction()

function(_hipify_refuse_generated)
  foreach(header IN LISTS ARGN)
    get_property(is_generated SOURCE "${header}" PROPERTY GENERATED)
    if(is_generated)
      message(FATAL_ERROR "hipify-build: the build generates ${header}, which uses CUDA. "
                          "List it among its target's sources, so that it is translated after it is generated.")
    endif()
  endforeach()
endfunction()
