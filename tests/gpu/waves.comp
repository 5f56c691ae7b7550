#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#define SHOAL_GLSL
#include "waves_probe.h"

layout(binding = 0) uniform texture2D X;
layout(binding = 1) uniform texture2D Y;
layout(binding = 2, r32f) uniform writeonly image2D Results;
layout(binding = 4) uniform texture2D Slope;
layout(binding = 5) uniform texture2D Depth;
layout(binding = 6, std140) uniform Block { shoal_wave_uniforms waves; };

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(Results, at,
               vec4(waves_probe(waves, at.x, texelFetch(X, at, 0).r, texelFetch(Y, at, 0).r,
                                texelFetch(Slope, at, 0).r, texelFetch(Depth, at, 0).r)));
}
