// shoal's step as an HLSL compute shader. step.h picks the model and lists its uniforms.
// Dispatch ceil(Width / 8) by ceil(Height / 8) groups, on R32 float heights.
#pragma kernel CSMain
#pragma kernel Combine

#define SHOAL_HLSL
#include "rule.h"

// Unity binds by name. DXC defines __spirv__ when it compiles for Vulkan.
#if defined(__spirv__) || defined(SHOAL_VULKAN)
#define SHOAL_BINDING(n) [[vk::binding(n)]]
#else
#define SHOAL_BINDING(n)
#endif

SHOAL_BINDING(0) Texture2D<float> PState;
SHOAL_BINDING(1) Texture2D<float> State;
SHOAL_BINDING(2) RWTexture2D<float> NState;
SHOAL_BINDING(3) Texture2D<float> Sources;
SHOAL_BINDING(4) Texture2D<float> Obstacles;
SHOAL_BINDING(5) Texture2D<float> Depth;

#define SHOAL_UNIFORMS SHOAL_BINDING(6) cbuffer WaveParams
#define SHOAL_STEP_FN
#define shoal_uniform(name) name
#define shoal_read(plane, x, y) plane.Load(int3(x, y, 0))
#include "step.h"

[numthreads(8, 8, 1)]
void CSMain(uint3 id : SV_DispatchThreadID) {
    if (shoal_on_grid(id.x, id.y))
        NState[id.xy] = shoal_next(int(id.x), int(id.y));
}

[numthreads(8, 8, 1)]
void Combine(uint3 id : SV_DispatchThreadID) {
    if (shoal_on_grid(id.x, id.y))
        NState[id.xy] = shoal_combined(int(id.x), int(id.y));
}
