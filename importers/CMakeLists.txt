file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/platform/posix[^/]*$")
else()
    list(FILTER sources EXCLUDE REGEX "/platform/windows[^/]*$")
endif()
add_library(npuscope_importers STATIC ${sources})
compile_by_folder(npuscope_importers HOT io snapshot trace export db job frameworks
    COLD ascend cluster discovery importers kernel mindspore platform remote tables)
target_compile_definitions(npuscope_importers PUBLIC NPUSCOPE_VERSION="${PROJECT_VERSION}")
target_include_directories(npuscope_importers PUBLIC .)
target_include_directories(npuscope_importers SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
# Every event of a trace, or row of a table, passes through these.
set_source_files_properties(trace/strict_parser.cpp trace/event_decoder.cpp trace/trace_assembler.cpp io/numbers.cpp
    io/csv_reader.cpp io/row_cells.cpp ascend/export/op_csv_rows.cpp ascend/export/op_csv_arguments.cpp
    PROPERTIES COMPILE_OPTIONS "${vectorize}")
target_link_libraries(npuscope_importers
    PUBLIC npuscope_model
    PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json PkgConfig::isal ${zstd_target}
        SQLite::SQLite3 LibArchive::LibArchive Iconv::Iconv)
