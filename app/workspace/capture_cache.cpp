#include "workspace/capture_cache.h"

namespace npuscope {

void CaptureCache::release(Entry& entry)
{
    if (!entry.held)
        return;
    m_bytes -= entry.bytes;
    m_held.erase(*entry.held);
    entry.held.reset();
}

void CaptureCache::hold(const Key& key, Entry& entry, const WholePtr& whole, Use use)
{
    if (use == Use::AskedFor) {
        m_lastAskedFor[key.run] = whole;
        release(entry);
        while (entry.bytes <= m_mostBytes && m_bytes + entry.bytes > m_mostBytes)
            release(m_entries.at(m_held.back().key));
    }
    if (entry.held || m_bytes + entry.bytes > m_mostBytes)
        return;
    entry.held = m_held.insert(use == Use::AskedFor ? m_held.begin() : m_held.end(), {key, whole});
    m_bytes += entry.bytes;
}

WholePtr CaptureCache::find(const Key& key, Use use)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_entries.find(key);
    WholePtr whole = found == m_entries.end() ? nullptr : found->second.whole.lock();
    if (whole)
        hold(key, found->second, whole, use);
    return whole;
}

WholePtr CaptureCache::findOrRead(const Key& key, Use use, const std::function<WholePtr()>& read)
{
    if (WholePtr found = find(key, use))
        return found;
    if (use == Use::AskedFor) {
        // The capture that was last asked for is released first, so that a walk through the ranks needs
        // room for one only.
        WholePtr last;
        const std::scoped_lock lock(m_mutex);
        last.swap(m_lastAskedFor[key.run]);
    }
    WholePtr whole = read();
    const std::size_t size = whole->bytes();
    const std::scoped_lock lock(m_mutex);
    Entry& entry = m_entries[key];
    // Another thread may have read it meanwhile.
    if (WholePtr other = entry.whole.lock())
        whole = std::move(other);
    else
        entry = {whole, size};
    hold(key, entry, whole, use);
    return whole;
}

void CaptureCache::forget(RunId run)
{
    const std::scoped_lock lock(m_mutex);
    m_lastAskedFor.erase(run);
    for (auto entry = m_entries.lower_bound({run}); entry != m_entries.end() && entry->first.run == run;
         entry = m_entries.erase(entry))
        release(entry->second);
}

void CaptureCache::abandon()
{
    static std::vector<WholePtr>& abandoned = *new std::vector<WholePtr>;
    const std::scoped_lock lock(m_mutex);
    for (const auto& [key, entry] : m_entries)
        abandoned.push_back(entry.whole.lock());
}

std::size_t CaptureCache::bytes() const
{
    const std::scoped_lock lock(m_mutex);
    return m_bytes;
}

} // namespace npuscope
