// Each kernel writes the dot product of two vectors of sixteen ones.
#pragma once

void dot_plain(float *out);
void dot_bf16(float *out);   // where HAVE_BF16 is defined
void dot_wgmma(float *out);  // where HAVE_WGMMA is defined
