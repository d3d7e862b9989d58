file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(npuscope_importers STATIC ${sources})
target_include_directories(npuscope_importers PUBLIC .)
target_link_libraries(npuscope_importers
    PUBLIC npuscope_model
    PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json PkgConfig::isal)
