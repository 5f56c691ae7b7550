#define SHOAL_HLSL
#include "waves_probe.h"

[[vk::binding(0)]] Texture2D<float> X;
[[vk::binding(1)]] Texture2D<float> Y;
[[vk::binding(2)]] RWTexture2D<float> Results;
[[vk::binding(4)]] Texture2D<float> Slope;
[[vk::binding(5)]] Texture2D<float> Depth;
[[vk::binding(6)]] cbuffer Block { shoal_wave_uniforms waves; };

[numthreads(8, 8, 1)]
void CSMain(uint3 id : SV_DispatchThreadID) {
    Results[id.xy] = waves_probe(waves, int(id.x), X[id.xy], Y[id.xy], Slope[id.xy], Depth[id.xy]);
}
