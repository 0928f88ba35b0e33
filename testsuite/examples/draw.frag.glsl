#version 460
// Shades the surface that draw.vs.hlsl gives, under one distant light.

layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 2) flat in vec4 color;
layout(location = 0) out vec4 shaded;

layout(binding = 3) uniform sampler2D albedo;
layout(push_constant) uniform Light {
    vec3 direction;
    float ambient;
} light;

void main() {
    vec4 surface = color * texture(albedo, uv);
    if (surface.a < 0.5)
        discard;
    float diffuse = max(dot(normalize(normal), -light.direction), 0.0);
    shaded = vec4(surface.rgb * (light.ambient + diffuse), 1.0);
}
