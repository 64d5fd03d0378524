// Runs each kernel that was built for this card.
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include "kernels.h"

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

// Machine code runs on its own SM, and on later ones of the same generation.
static bool serves(std::initializer_list<int> built_for) {
    cudaDeviceProp card;
    check(cudaGetDeviceProperties(&card, 0));
    for (int sm : built_for) {
        if (sm / 10 == card.major && sm % 10 <= card.minor) return true;
    }
    return false;
}

static void run(const char *name, void (*kernel)(float *)) {
    float *out;
    check(cudaMallocManaged(&out, sizeof *out));
    kernel(out);
    check(cudaDeviceSynchronize());
    std::printf("%s: %g\n", name, *out);
    check(cudaFree(out));
}

int main() {
    run("plain", dot_plain);
#ifdef HAVE_BF16
    if (serves({HAVE_BF16_SMS})) run("bf16", dot_bf16);
#endif
#ifdef HAVE_WGMMA
    if (serves({HAVE_WGMMA_SMS})) run("wgmma", dot_wgmma);
#endif
}
