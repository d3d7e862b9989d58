# Everything but the window builds without Qt, for training servers.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp cli/commands/*.cpp demo/*.cpp export/*.cpp platform/*.cpp sql/*.cpp workspace/*.cpp)
add_library(npuscope_cli STATIC ${sources})
compile_by_folder(npuscope_cli)
# The parser's templates take most of their time, so the commands share a unit with it.
file(GLOB commands CONFIGURE_DEPENDS cli/commands/*.cpp)
set_source_files_properties(${commands} PROPERTIES UNITY_GROUP cli)
target_include_directories(npuscope_cli PUBLIC .)
target_link_libraries(npuscope_cli PUBLIC npuscope_importers PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::xlsxwriter SQLite::SQLite3)
set_source_files_properties(cli/command_line.cpp window/dialogs.cpp PROPERTIES COMPILE_DEFINITIONS NPUSCOPE_VERSION="${PROJECT_VERSION}")

add_executable(npuscope main.cpp)
set_target_properties(npuscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(npuscope PRIVATE npuscope_cli)

if(NPUSCOPE_GUI)
    file(GLOB sources CONFIGURE_DEPENDS window/*.cpp window/*.h)
    add_library(npuscope_window STATIC ${sources})
    compile_by_folder(npuscope_window)
    set_target_properties(npuscope_window PROPERTIES AUTOMOC ON)
    target_link_libraries(npuscope_window PUBLIC npuscope_cli npuscope_widgets)
    target_precompile_headers(npuscope_window PRIVATE <QtWidgets>)
    qt_add_translations(npuscope_window TS_FILES ${PROJECT_SOURCE_DIR}/resources/translations/npuscope_zh_CN.ts
        LRELEASE_OPTIONS -silent)
    target_link_libraries(npuscope PRIVATE npuscope_window)
    target_compile_definitions(npuscope PRIVATE NPUSCOPE_GUI)
endif()

add_executable(portable_launcher EXCLUDE_FROM_ALL platform/portable/launcher.cpp)
target_link_options(portable_launcher PRIVATE -static)

install(TARGETS npuscope)
