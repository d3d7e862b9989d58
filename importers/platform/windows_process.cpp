#include "platform/child_process.h"

#include <windows.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>

namespace npuscope {
namespace {

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

[[noreturn]] void failWithLastError()
{
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

std::wstring widened(const std::string& text)
{
    return std::filesystem::path(text).wstring();
}

/// Quotes each word as the C library of the child will read it.
std::wstring commandLineOf(const std::vector<std::string>& words)
{
    std::wstring line;
    for (const std::string& word : words) {
        line += line.empty() ? L"\"" : L" \"";
        std::size_t backslashes = 0;
        for (const wchar_t character : widened(word)) {
            if (character == L'"')
                line.append(backslashes + 1, L'\\');
            backslashes = character == L'\\' ? backslashes + 1 : 0;
            line += character;
        }
        line.append(backslashes, L'\\').append(L"\"");
    }
    return line;
}

std::wstring environmentBlockWith(const std::map<std::string, std::string>& added)
{
    std::wstring block;
    for (const auto& [name, value] : added)
        block.append(widened(name)).append(L"=").append(widened(value)).push_back(L'\0');
    const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                           FreeEnvironmentStringsW);
    for (std::wstring_view entry = own.get(); !entry.empty(); entry = entry.data() + entry.size() + 1) {
        if (!added.contains(std::filesystem::path(entry.substr(0, entry.find(L'=', 1))).string()))
            block.append(entry).push_back(L'\0');
    }
    return block;
}

/// Windows would seek the program in the current folder first, which may be anybody's.
std::wstring programOnPath(const std::string& name)
{
    std::wstring folders(GetEnvironmentVariableW(L"PATH", nullptr, 0), L'\0');
    GetEnvironmentVariableW(L"PATH", folders.data(), static_cast<DWORD>(folders.size()));
    std::array<wchar_t, MAX_PATH> found{};
    if (SearchPathW(folders.c_str(), widened(name).c_str(), L".exe", MAX_PATH, found.data(), nullptr) == 0)
        failWithLastError();
    return found.data();
}

/// Appends what has arrived. Returns false at the end of the pipe.
bool receiveFrom(HANDLE pipe, std::string& text)
{
    DWORD count = 0;
    if (PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr) == 0)
        return false;
    std::string block(count, '\0');
    if (count > 0 && ReadFile(pipe, block.data(), count, &count, nullptr) != 0)
        text.append(block, 0, count);
    return true;
}

} // namespace

struct ChildProcess::Handles {
    /// This program's ends of the child's input, output and errors.
    std::vector<OwnedHandle> streams;
    OwnedHandle process{nullptr, CloseHandle};
};

ChildProcess::ChildProcess(const Launch& launch) : m_handles(std::make_unique<Handles>())
{
    constexpr DWORD pipeBytes = 1 << 20;
    std::vector<OwnedHandle> theirs;
    for (const bool isInput : {true, false, false}) {
        HANDLE reading = nullptr;
        HANDLE writing = nullptr;
        if (CreatePipe(&reading, &writing, nullptr, pipeBytes) == 0)
            failWithLastError();
        m_handles->streams.emplace_back(isInput ? writing : reading, CloseHandle);
        theirs.emplace_back(isInput ? reading : writing, CloseHandle);
        SetHandleInformation(theirs.back().get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    STARTUPINFOW start{.cb = sizeof(STARTUPINFOW),
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = theirs[0].get(),
                       .hStdOutput = theirs[1].get(),
                       .hStdError = theirs[2].get()};
    std::wstring line = commandLineOf(launch.words);
    std::wstring variables = environmentBlockWith(launch.variables);
    PROCESS_INFORMATION started{};
    if (CreateProcessW(programOnPath(launch.words.front()).c_str(), line.data(), nullptr, nullptr, TRUE,
                       CREATE_UNICODE_ENVIRONMENT | (launch.isDetached ? CREATE_NO_WINDOW : 0),
                       variables.data(), nullptr, &start, &started) == 0)
        failWithLastError();
    CloseHandle(started.hThread);
    m_handles->process.reset(started.hProcess);
}

ChildProcess::~ChildProcess()
{
    TerminateProcess(m_handles->process.get(), 1);
}

void ChildProcess::write(std::string_view bytes)
{
    DWORD written = 0;
    WriteFile(m_handles->streams[0].get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr);
}

bool ChildProcess::read(std::string& output, std::string& errors)
{
    const std::size_t before = output.size();
    const bool isOpen = receiveFrom(m_handles->streams[1].get(), output);
    receiveFrom(m_handles->streams[2].get(), errors);
    // A pipe with no name cannot be waited on.
    if (isOpen && output.size() == before)
        Sleep(5);
    return isOpen;
}

} // namespace npuscope
