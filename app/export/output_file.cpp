#include "export/output_file.h"

#include "io/temporary_folder.h"
#include "platform/system.h"
#include "remote/remote_path.h"
#include "saved/own_files.h"
#include "workspace/input_guard.h"

#include <fmt/format.h>

#include <cerrno>
#include <random>
#include <utility>

namespace npuscope {

namespace fs = std::filesystem;

OutputFile::OutputFile(Path path) : m_path(std::move(path))
{
    m_file = m_path == standardOutputName ? openStandardOutput() : openIfStandardStream(m_path);
    if (m_file)
        return;
    // A plain name with a colon, such as a time of day, is a file here.
    if (m_path.has_parent_path() && remotePathIn(m_path.string()))
        throw OutputError(Message("remote.no-output", m_path.string()));
    std::error_code error;
    if (fs::is_other(m_path, error)) {
        m_file = std::fopen(m_path.string().c_str(), "wb");
    } else {
        // Replace what a link points to, not the link.
        m_target = realPath(m_path, error);
        if (error)
            fail(error);
        // Renaming would get round the file's own permissions.
        if (isReadOnly(m_target))
            throw OutputError(Message("error.output-read-only", m_path.string()));
        if (isStandardInput(m_target))
            refuseAsInput(m_path);
        if (fs::is_regular_file(m_target, error) && isRecording(m_target))
            throw OutputError(Message("error.output-is-recording", m_path.string()));
        m_temporary = m_target.parent_path() / fmt::format(".npuscope-{:08x}.tmp", std::random_device()());
        m_file = createTemporaryFile(m_temporary);
    }
    if (!m_file)
        fail({errno, std::generic_category()});
}

OutputFile::~OutputFile()
{
    if (m_file)
        std::fclose(m_file);
    removeTemporaryPath(m_temporary);
}

void OutputFile::fail(std::error_code cause) const
{
    throw OutputError(Message("error.unwritable", m_path.string(), cause.message()));
}

void OutputFile::write(std::string_view bytes)
{
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), m_file) != bytes.size())
        fail({errno, std::generic_category()});
}

void OutputFile::commit()
{
    if (!flushToDisk(m_file) || std::fclose(std::exchange(m_file, nullptr)) != 0)
        fail({errno, std::generic_category()});
    if (m_target.empty())
        return;
    // A saved run may be all that is left of a profile, and may hold the user's notes.
    if (isSavedRun(m_target) && !isSavedRun(m_temporary))
        throw OutputError(Message("error.output-is-saved-run", m_path.string()));
    std::error_code error;
    if (const fs::file_status old = fs::status(m_target, error); fs::is_regular_file(old))
        fs::permissions(m_temporary, old.permissions(), error);
    fs::rename(m_temporary, m_target, error);
    if (error)
        fail(error);
}

void writeFile(const Path& path, std::string_view content)
{
    OutputFile file(path);
    file.write(content);
    file.commit();
}

void refuseAsInput(const Path& path)
{
    throw OutputError(Message("error.output-is-input", path.string()));
}

} // namespace npuscope
