#include "kernels.h"

int dot(const std::uint8_t *a, const std::int8_t *b, std::size_t count) {
    int sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += a[i] * b[i];
    return sum;
}

const char *instructions() {
#if defined __AVX512VNNI__
    return "AVX-512 VNNI";
#elif defined __AVX2__
    return "AVX2";
#elif defined __ARM_FEATURE_DOTPROD
    return "dotprod";
#else
    return "baseline";
#endif
}
