// Two plain loops, and one with an #ifdef path.
#include "kernels.h"

#include <cstring>
#ifdef __F16C__
#include <immintrin.h>
#endif

void float_polynomial(const float *x, float *y) {
    for (int i = 0; i < size; ++i) y[i] = (x[i] * 0.5f + 0.25f) * x[i] + y[i] * 0.5f;
}

void half_scale_and_add(const std::uint16_t *x, float *y) {
#ifdef __F16C__
    for (int i = 0; i < size; i += 8) {
        __m256 wide = _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i *>(x + i)));
        _mm256_storeu_ps(y + i, wide + _mm256_loadu_ps(y + i) * 0.5f);
    }
#else
    for (int i = 0; i < size; ++i) { // for finite values
        std::uint32_t bits = (x[i] & 0x8000u) << 16 | (x[i] & 0x7FFFu) << 13;
        float scaled;
        std::memcpy(&scaled, &bits, sizeof bits);
        y[i] = scaled * 0x1p112f + y[i] * 0.5f;
    }
#endif
}

int int8_dot_product(const std::uint8_t *a, const std::int8_t *b) {
    int sum = 0;
    for (int i = 0; i < size; ++i) sum += a[i] * b[i];
    return sum;
}

void nothing() {}
