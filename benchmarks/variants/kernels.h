#include <cstdint>

constexpr int size = 2048; // the data fits in the L1 cache

void float_polynomial(const float *x, float *y);
void half_scale_and_add(const std::uint16_t *x, float *y);
int int8_dot_product(const std::uint8_t *a, const std::int8_t *b);
void nothing();
