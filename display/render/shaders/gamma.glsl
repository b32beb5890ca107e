// Row 0 holds levels, by the square root of light. Row 1 holds light, by level.
uniform sampler2D gamma;
out vec4 pixel;

vec3 lookUp(vec3 shares, int row) {
	ivec3 i = ivec3(clamp(shares, 0.0, 1.0) * GAMMA_STEPS + 0.5);
	return vec3(texelFetch(gamma, ivec2(i.r, row), 0).r, texelFetch(gamma, ivec2(i.g, row), 0).r, texelFetch(gamma, ivec2(i.b, row), 0).r);
}

vec3 lightOf(vec3 level) { return lookUp(level, 1); }

void emit(vec3 light) { pixel = vec4(lookUp(sqrt(max(light, 0.0)), 0), 1.0); }
