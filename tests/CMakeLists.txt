find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
compile_by_folder(test_support COLD support)
target_include_directories(test_support PUBLIC .)
target_include_directories(test_support SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC npuscope_cli Catch2::Catch2 rapidcheck nlohmann_json::nlohmann_json PkgConfig::isal
    SQLite::SQLite3 LibArchive::LibArchive ${zstd_target})
target_compile_definitions(test_support PUBLIC NPUSCOPE_SOURCE="${PROJECT_SOURCE_DIR}" NPUSCOPE_SHARED="${PROJECT_SOURCE_DIR}/../shared")

file(GLOB sources CONFIGURE_DEPENDS model/*.cpp importers/*.cpp app/*.cpp)
if(NPUSCOPE_SANITIZE STREQUAL "thread")
    # The threads of the commands are those of the importers and the workspace, which have tests of their own.
    list(FILTER sources EXCLUDE REGEX "/tests/app/[^/]*$")
endif()
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/posix_test.cpp$")
endif()
add_executable(core_tests ${sources} ${program_resources})
compile_by_folder(core_tests HEADERS <nlohmann/json.hpp> <rapidcheck.h> ${CMAKE_CURRENT_SOURCE_DIR}/support/catch.h)
# Tests are run for seconds and compiled for minutes.
target_compile_options(core_tests PRIVATE -O0)
if(WIN32)
    # A folder of tests has more sections than a plain object file can number.
    target_compile_options(core_tests PRIVATE -Wa,-mbig-obj)
endif()
target_link_libraries(core_tests PRIVATE test_support Catch2::Catch2WithMain)
if(NPUSCOPE_SANITIZE STREQUAL "thread")
    # These read one tiny file thousands of times, which gives a second thread nothing to do.
    set(left_out "~*cut at any byte*" "~*damaged or newer*")
endif()
if(NPUSCOPE_SANITIZE)
    # These repeat on hundreds of inputs, or on a large one, what other tests do on a small one.
    list(APPEND left_out "~[bulk]")
endif()
# The tests of the commands take longest, so they run first and in two halves.
add_test(NAME app-1 COMMAND core_tests [app] "a *" ${left_out})
add_test(NAME app-2 COMMAND core_tests [app] "~a *" ${left_out})
foreach(part importers model)
    add_test(NAME ${part} COMMAND core_tests [${part}] ${left_out})
endforeach()

add_test(NAME reduce COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-reduce $<TARGET_FILE:npuscope>)
add_test(NAME remote COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-remote $<TARGET_FILE:npuscope>)
add_test(NAME schemas COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-schemas $<TARGET_FILE:npuscope>)
add_test(NAME skill COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-skill $<TARGET_FILE:npuscope>)
add_test(NAME examples COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-examples $<TARGET_FILE:npuscope>)
add_test(NAME completion COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-completion $<TARGET_FILE:npuscope>)
add_test(NAME wording COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-wording)

# The public captures are not part of the project. These tests show as skipped without them.
function(add_corpus_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: there is no corpus")
endfunction()
set(check ${CMAKE_CURRENT_SOURCE_DIR}/check-shared)
add_corpus_test(corpus-core core_tests [corpus])
add_corpus_test(corpus ${check} check-corpus $<TARGET_FILE:npuscope>)
add_corpus_test(corpus-facts ${check} check-corpus --wanted $<TARGET_FILE:npuscope> *.facts)
# That answer also halves the loader under `host`, which the loader is no part of. A test of the corpus checks the rest.
add_corpus_test(corpus-plan ${check} check-corpus --wanted --skip pt-alexnet-two-ranks.replay $<TARGET_FILE:npuscope>
    *.plan *.replay)
add_corpus_test(corpus-layers ${check} check-corpus --wanted $<TARGET_FILE:npuscope> *.layers)
add_corpus_test(corpus-memory ${check} check-corpus --wanted $<TARGET_FILE:npuscope> *.memory)
add_corpus_test(corpus-endings ${check} check-corpus --wanted $<TARGET_FILE:npuscope> *.endings)
add_corpus_test(corpus-diagnosis ${check} check-diagnosis $<TARGET_FILE:npuscope>)
add_corpus_test(corpus-schemas ${CMAKE_CURRENT_SOURCE_DIR}/check-schemas $<TARGET_FILE:npuscope> --corpus)
add_corpus_test(corpus-examples ${CMAKE_CURRENT_SOURCE_DIR}/check-examples $<TARGET_FILE:npuscope> --corpus)
add_corpus_test(released ${check} check-released $<TARGET_FILE:npuscope>)

# The default build leaves out the fuzz target and the benchmarks; lint still checks their code. Only a fuzzing build
# has the main that makes this a program.
if(NPUSCOPE_SANITIZE MATCHES "fuzzer")
    add_executable(fuzz_reader fuzz/fuzz.cpp)
    target_link_options(fuzz_reader PRIVATE -fsanitize=fuzzer)
else()
    add_library(fuzz_reader OBJECT EXCLUDE_FROM_ALL fuzz/fuzz.cpp)
endif()
target_link_libraries(fuzz_reader PRIVATE npuscope_cli)

add_executable(bench_digests EXCLUDE_FROM_ALL bench/digests.cpp)
target_link_libraries(bench_digests PRIVATE test_support)

add_executable(bench_baseline EXCLUDE_FROM_ALL bench/baseline.cpp)
target_link_libraries(bench_baseline PRIVATE npuscope_importers nlohmann_json::nlohmann_json SQLite::SQLite3)

if(NPUSCOPE_GUI)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    file(GLOB sources CONFIGURE_DEPENDS widgets/*.cpp)
    add_executable(window_tests ${sources})
    compile_by_folder(window_tests)
    target_compile_options(window_tests PRIVATE -O0)
    target_link_libraries(window_tests PRIVATE test_support npuscope_window Qt6::Test Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6 Catch2::Catch2WithMain)
    add_dependencies(window_tests npuscope)
    target_compile_definitions(window_tests PRIVATE NPUSCOPE_PROGRAM="$<TARGET_FILE:npuscope>")
    add_test(NAME widgets COMMAND window_tests ~[corpus])
    add_corpus_test(corpus-window window_tests [corpus])
    # The longest starts first.
    set_tests_properties(widgets PROPERTIES COST 100)
    if(NOT WIN32)
        add_test(NAME programs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-programs $<TARGET_FILE:npuscope>)
    endif()
    add_test(NAME translations COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-translations $<TARGET_FILE:Qt6::lupdate>)

    add_executable(bench_window EXCLUDE_FROM_ALL bench/window.cpp)
    target_link_libraries(bench_window PRIVATE npuscope_window)
endif()
