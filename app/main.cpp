#include "cli/command_line.h"
#include "io/temporary_folder.h"
#include "platform/system.h"

#ifdef NPUSCOPE_GUI
#include "remote/ssh_connection.h"
#include "window/launcher.h"
#elif defined(NPUSCOPE_WINDOW_BESIDE)
#include "window_beside.h"
#endif

#include <iostream>

int main(int argc, char** argv)
{
    npuscope::prepareStandardStreams();
    npuscope::cleanUpOnSignals(npuscope::removeAllTemporaryPaths);
    npuscope::WindowCommands window;
#ifdef NPUSCOPE_GUI
    if (argc == 2 && std::getenv(npuscope::askingVariable))
        return npuscope::askForSsh(argv[1]);
    window = npuscope::windowCommands();
#elif defined(NPUSCOPE_WINDOW_BESIDE)
    window = npuscope::commandsOfWindowBeside(argv);
#endif
    const npuscope::Console console{.out = std::cout,
                                    .err = std::cerr,
                                    .showProgress = npuscope::errorsGoToTerminal(),
                                    .endsProcess = true};
    return static_cast<int>(npuscope::runCommandLine({argv + 1, argv + argc}, console, window));
}
