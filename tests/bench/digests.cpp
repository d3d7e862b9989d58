// Writes the digests of a simulated job of ten steps: bench_digests FOLDER RANKS

#include "export/output_file.h"
#include "job/digesting.h"
#include "saved/saved_writer.h"
#include "support/simulated_job.h"

#include <fmt/format.h>

#include <fstream>
#include <iostream>

int main(int count, char** arguments)
try {
    using namespace npuscope;
    if (count != 3)
        return 2;
    const Path folder = arguments[1];
    std::filesystem::create_directories(folder);
    const std::vector<SimulatedRank> ranks = simulateCluster({.stages = 4,
                                                              .ranksPerStage = std::stoi(arguments[2]) / 4,
                                                              .steps = 10,
                                                              .lateRank = 21,
                                                              .slowLinkSource = 3});
    Progress progress;
    for (int number = 0; number < std::ssize(ranks); ++number) {
        std::ofstream file(folder / fmt::format("rank-{:05}.digest.npuscope", number), std::ios::binary);
        writeDigest(*digestOf(test::captureOfSimulated(ranks[number], number), progress), {}, progress,
                    [&](std::string_view bytes) { file << bytes; });
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
