#include "logs/log_figures.h"
#include "support/catch.h"
#include "support/files.h"

#include <fmt/ranges.h>

#include <cmath>
#include <iostream>
#include <random>

namespace npuscope::test {

namespace {

/// Writes a training log in a wording of its own, around a step time that it knows.
class LogWriter {
public:
    explicit LogWriter(unsigned seed) : m_random(seed) {}

    double stepSeconds() const { return m_stepSeconds; }

    std::string write()
    {
        std::string log = oneOf(
            {"", "Namespace(batch_size=32, lr=0.001, epochs=90)\n", "Using 8 devices, 1281167 samples\n"});
        if (chance(0.5))
            log += bar(oneOf({"Loading checkpoint shards", "Downloading", "Map", "Tokenizing"}));
        double now = 3 + between(0, 60);
        for (int line = 1, lines = static_cast<int>(between(25, 120)); line <= lines; ++line) {
            const double seconds = m_stepSeconds * (line == 1 ? 4 : between(0.97, 1.03));
            now += seconds * m_stride;
            log += stepLine(line * m_stride, seconds, now);
            if (m_evaluates && line % 12 == 0) {
                now += 30;
                log +=
                    bar("Evaluating") + prefix(now) +
                    fmt::format("eval step {}: val_loss {:.4f}, time: 29.5s\n", line * m_stride, between(1, 2));
            }
        }
        return log + oneOf({"", "Total time: 5400.2s\n", "Epoch 1 done, cost: 912.3\n"});
    }

private:
    double between(double least, double most)
    {
        return least + (most - least) * static_cast<double>(m_random()) / 0x1p32;
    }
    bool chance(double share) { return between(0, 1) < share; }
    template <class T = std::string>
    T oneOf(std::initializer_list<std::type_identity_t<T>> choices)
    {
        return choices.begin()[m_random() % choices.size()];
    }

    std::string bar(const std::string& title)
    {
        std::string text;
        for (int done = 1; done <= 40; ++done)
            text += fmt::format("\r{}: {}%|###  | {}/40 [00:{:02}<00:09, {:.2f}it/s]", title, done * 5 / 2,
                                done, done / 4, between(3, 5));
        return text + '\n';
    }

    std::string prefix(double now) const
    {
        const auto millis = static_cast<std::int64_t>(now * 1000);
        const std::string dial =
            fmt::format("{:02}:{:02}:{:02}", millis / 3'600'000 % 24, millis / 60'000 % 60, millis / 1000 % 60);
        return m_launcher + fmt::format(fmt::runtime(m_stamp), 10 + millis / 86'400'000, dial, millis % 1000);
    }

    std::string stepLine(int step, double seconds, double now)
    {
        const auto pair = [&](const std::string& name, const std::string& value) {
            return fmt::format(fmt::runtime(m_pair), name, value);
        };
        std::vector<std::string> pairs{
            pair(m_counter, fmt::format("{}{}", step, m_total)),
            pair(m_loss, fmt::format("{:.4f}", between(1, 1.2) + 50.0 / (step + 9)))};
        if (m_printsRate)
            pairs.push_back(pair("lr", "1.0e-04") + m_separator +
                            pair("tokens/s", fmt::format("{:.1f}", 4096 / seconds)));
        if (m_printsWait)
            pairs.push_back(pair("data_time", fmt::format("{:.4f}", seconds / 20)));
        if (!m_time.empty())
            pairs.push_back(pair(m_time, m_unit.ends_with("ms") || m_time.ends_with("ms)")
                                             ? fmt::format("{:.1f}{}", seconds * 1e3, m_unit)
                                             : fmt::format("{:.4f}{}", seconds, m_unit)));
        if (!m_elapsed.empty())
            pairs.push_back(pair(m_elapsed, fmt::format("{:.2f}s", now)));
        return prefix(now) + fmt::format("{}\n", fmt::join(pairs, m_separator));
    }

    std::mt19937 m_random;
    double m_stepSeconds = 0.03 * std::pow(300, between(0, 1));
    int m_stride = oneOf<int>({1, 1, 5, 10, 20, 50});
    std::string m_launcher = oneOf({"", "", "[rank0]: ", "[1,0]<stdout>:", "(Worker pid=4242) ", "\x1b[32m"});
    std::string m_stamp = oneOf({"", "", "", "2025-03-{0} {1},{2:03} - INFO - ", "[2025-03-{0} {1}] ",
                                 "2025/03/{0} {1}.{2:03} | trainer.py:210 | ", "[{1}] ",
                                 "I03{0} {1}.{2:03}000 4242 train.py:88] "});
    std::string m_pair = oneOf({"{}: {}", "{}={}", "{} {}", "'{}': {}", "{} = {}"});
    std::string m_separator = oneOf({", ", " | ", "  ", "\t", "; ", " - "});
    std::string m_counter =
        oneOf({"step", "Step", "iter", "Iteration", "global_step", "batch", "update", "it", "迭代"});
    std::string m_total = oneOf({"", "", "/9000"});
    std::string m_loss = oneOf({"loss", "Loss", "train_loss", "train/loss", "损失"});
    std::string m_elapsed = oneOf({"", "", "", "elapsed", "total time", "wall"});
    /// Some number always tells the time.
    std::string m_time = (!m_stamp.empty() || !m_elapsed.empty()) && chance(0.5)
                             ? ""
                             : oneOf({"step_time", "time", "iter time", "batch_time", "sec/step", "dt", "took",
                                      "step time (ms)", "Time per iteration", "耗时", "duration"});
    std::string m_unit =
        m_time.ends_with("ms)") || m_time.starts_with("sec") ? "" : oneOf({"s", " s", "ms", " ms", " sec", ""});
    bool m_printsRate = chance(0.5);
    bool m_printsWait = chance(0.3);
    bool m_evaluates = chance(0.4);
};

} // namespace

TEST_CASE("logs in random wording give their step time, or none", "[app][bulk]")
{
    constexpr unsigned count = 300;
    unsigned right = 0;
    unsigned silent = 0;
    for (unsigned seed = 1; seed <= count; ++seed) {
        LogWriter writer(seed);
        const std::string text = writer.write();
        const LogFigures summary = *openFiles({{"train.log", text}}).logFigures;
        const double ratio =
            static_cast<double>(summary.times.typical.value_or(0)) / 1e9 / writer.stepSeconds();
        const bool isRight = std::abs(ratio - 1) < 0.05;
        right += isRight ? 1 : 0;
        silent += summary.times.typical ? 0 : 1;
        CAPTURE(seed, ratio, summary.dialect, text.substr(text.size() - 250));
        CHECK((isRight || !summary.times.typical));
    }
    std::cout << right << " of " << count << " generated logs are right, and " << silent
              << " give no step time\n";
    CHECK(right * 10 >= count * 9);
}

} // namespace npuscope::test
