# On Windows the program is one file, with every library linked in.
add_compile_definitions(PCRE2_STATIC UTF8PROC_STATIC LIBARCHIVE_STATIC)
target_link_libraries(LibArchive::LibArchive INTERFACE ${zstd_target})
foreach(name z bz2 lzma)
    find_library(${name}_library ${name} REQUIRED)
    target_link_libraries(LibArchive::LibArchive INTERFACE ${${name}_library})
endforeach()

# Finding Qt adds -pthread at the second configuration, which would have everything compiled anew for nothing.
set_property(TARGET Threads::Threads PROPERTY INTERFACE_COMPILE_OPTIONS "")

# Threads get the stack that they have on Linux, which the limits on nesting assume.
add_link_options(-Wl,--stack,8388608)

enable_language(RC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/npuscope.rc.in npuscope.rc @ONLY)
set(program_resources ${PROJECT_BINARY_DIR}/npuscope.rc)
