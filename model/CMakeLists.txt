file(GLOB catalogue CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/messages/*/*.json)
file(GLOB knowledge CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/knowledge/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalogue} ${knowledge})
foreach(table ${knowledge})
    cmake_path(GET table STEM name)
    file(READ ${table} entries)
    string(APPEND KNOWLEDGE "inline constexpr std::string_view ${name} = R\"json(${entries})json\";\n")
endforeach()
foreach(part ${catalogue})
    file(READ ${part} entries)
    cmake_path(GET part PARENT_PATH folder)
    cmake_path(GET folder FILENAME language)
    string(TOUPPER ${language} language)
    string(APPEND CATALOGUE_${language} "${entries},")
endforeach()
configure_file(base/embedded.h.in generated/base/embedded.h @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(npuscope_model STATIC ${sources})
compile_by_folder(npuscope_model HOT base store ops steps host device timeline
    COLD cluster job logs present questions)
# Its loops over text are vectorized only at this level.
set_source_files_properties(base/loose_json.cpp PROPERTIES COMPILE_OPTIONS "${vectorize}")
target_include_directories(npuscope_model PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(npuscope_model
    PUBLIC fmt::fmt tsl::robin_map Threads::Threads
    PRIVATE nlohmann_json::nlohmann_json ${zstd_target} PkgConfig::pcre2 PkgConfig::utf8proc simdjson::simdjson)
