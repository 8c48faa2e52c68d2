// 1,000 empty jobs in 20 layers of 50 on Taskflow, as src/bin/lattice.rs runs them on Frameweave.

#include <taskflow/taskflow.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int LAYERS = 20;
constexpr int WIDTH = 50;

int main(int argc, char** argv) {
    const int threads = argc == 3 ? std::atoi(argv[1]) : 0;
    const int runs = argc == 3 ? std::atoi(argv[2]) : 0;
    if (threads < 1 || runs < 1) {
        std::fprintf(stderr, "usage: %s THREADS RUNS, each at least 1\n", argv[0]);
        return 2;
    }

    tf::Taskflow graph;
    tf::Task jobs[LAYERS][WIDTH];
    for (int layer = 0; layer < LAYERS; ++layer) {
        for (int column = 0; column < WIDTH; ++column) {
            tf::Task job = jobs[layer][column] = graph.emplace([] {});
            if (layer > 0) {
                job.succeed(jobs[layer - 1][column], jobs[layer - 1][(column + 1) % WIDTH]);
            }
        }
    }

    using Clock = std::chrono::steady_clock;
    tf::Executor executor(threads);
    std::vector<double> times(runs);
    for (double& time : times) {
        const auto start = Clock::now();
        executor.run(graph).wait();
        time = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    }

    times.erase(times.begin(), times.begin() + std::min(runs / 5, 30));
    std::sort(times.begin(), times.end());
    std::printf("{\"frame_ms\":{\"p50\":%.6f}}\n", times[(times.size() - 1) / 2]);
}
