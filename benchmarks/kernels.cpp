// Prints the best time of three vectorisable kernels, in seconds. The data fits in the L1 cache.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>

constexpr int size = 2048;
alignas(64) float x[size], y[size];
alignas(64) std::uint8_t unsigned_bytes[size];
alignas(64) std::int8_t signed_bytes[size];
alignas(64) std::uint64_t words[size];
volatile std::int64_t sink;

__attribute__((noinline, aligned(64))) void floats() {
    for (int i = 0; i < size; ++i) y[i] = (x[i] * 0.5f + 0.25f) * x[i] + y[i] * 0.5f;
}

__attribute__((noinline, aligned(64))) void int8_dot_product() {
    int sum = 0;
    for (int i = 0; i < size; ++i) sum += unsigned_bytes[i] * signed_bytes[i];
    sink = sum;
}

__attribute__((noinline, aligned(64))) void bit_counting() {
    std::int64_t sum = 0;
    for (std::uint64_t word : words) sum += __builtin_popcountll(word);
    sink = sum;
}

int main(int count, char **) {
    for (int i = 0; i < size; ++i) {
        x[i] = y[i] = 1.0f / (i + count);
        words[i] = 0x9E3779B97F4A7C15u * (i + count);
        unsigned_bytes[i] = signed_bytes[i] = static_cast<std::int8_t>(words[i] >> 56);
    }
    for (auto kernel : {floats, int8_dot_product, bit_counting}) {
        std::chrono::duration<double> best{1e9};
        for (int round = 0; round < 20; ++round) {
            auto started = std::chrono::steady_clock::now();
            for (int call = 0; call < 1000; ++call) {
                kernel();
                asm volatile("" ::: "memory");
            }
            best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - started);
        }
        std::printf("%.9f\n", best.count());
    }
}
