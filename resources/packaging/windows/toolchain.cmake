# MinGW with the Universal C Runtime. The older runtime garbles Chinese paths, and cannot create a file exclusively.
# NPUSCOPE_CROSS names the folder that make-compiler and make-libraries fill.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(tools $ENV{NPUSCOPE_CROSS}/compiler/bin/x86_64-w64-mingw32)
set(CMAKE_C_COMPILER ${tools}-gcc)
set(CMAKE_CXX_COMPILER ${tools}-g++)
set(CMAKE_RC_COMPILER ${tools}-windres)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

set(CMAKE_FIND_ROOT_PATH $ENV{NPUSCOPE_CROSS}/prefix)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} $ENV{NPUSCOPE_CROSS}/prefix/lib/pkgconfig)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# The installed Qt supplies moc, rcc and lrelease.
set(QT_HOST_PATH /usr CACHE PATH "")
set(QT_HOST_PATH_CMAKE_DIR /usr/lib/x86_64-linux-gnu/cmake CACHE PATH "")
