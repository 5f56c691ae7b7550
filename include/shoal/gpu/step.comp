#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// shoal's step as a GLSL compute shader for Vulkan. step.h picks the model and lists its uniforms.
// It is the kernel CSMain, or Combine if SHOAL_COMBINE is defined.
// Dispatch ceil(Width / 8) by ceil(Height / 8) groups, on R32 float heights.

#define SHOAL_GLSL
#include "rule.h"

layout(set = 0, binding = 0) uniform texture2D PState;
layout(set = 0, binding = 1) uniform texture2D State;
layout(set = 0, binding = 2, r32f) uniform restrict writeonly image2D NState;
layout(set = 0, binding = 3) uniform texture2D Sources;
layout(set = 0, binding = 4) uniform texture2D Obstacles;
layout(set = 0, binding = 5) uniform texture2D Depth;

#define SHOAL_UNIFORMS layout(set = 0, binding = 6, std140) uniform WaveParams
#define SHOAL_STEP_FN
#define shoal_uniform(name) name
#define shoal_read(plane, column, row) texelFetch(plane, ivec2(column, row), 0).r
#include "step.h"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    if (!shoal_on_grid(gl_GlobalInvocationID.x, gl_GlobalInvocationID.y))
        return;
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
#ifdef SHOAL_COMBINE
    imageStore(NState, cell, vec4(shoal_combined(cell.x, cell.y)));
#else
    imageStore(NState, cell, vec4(shoal_next(cell.x, cell.y)));
#endif
}
