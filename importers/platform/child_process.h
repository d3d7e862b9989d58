#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace npuscope {

/// Another program, with its three standard streams joined to this one. No shell stands between them. Each
/// system has its own source for it.
class ChildProcess {
public:
    struct Launch {
        /// The program, which is sought on the PATH, and its arguments.
        std::vector<std::string> words;
        /// These are added to the environment.
        std::map<std::string, std::string> variables{};
        /// Whether it is kept from this program's terminal.
        bool isDetached = false;
    };

    /// Throws `std::system_error`.
    explicit ChildProcess(const Launch& launch);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Ends the program if it still runs.
    ~ChildProcess();

    /// What the program no longer reads is dropped.
    void write(std::string_view bytes);
    /// Waits a moment at most, and appends what the program has written. Returns false once its
    /// output has ended.
    bool read(std::string& output, std::string& errors);

private:
    struct Handles;
    std::unique_ptr<Handles> m_handles;
};

} // namespace npuscope
