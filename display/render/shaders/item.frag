// One flat item. Lengths are pixels.
uniform vec4 color;
uniform vec4 background;
uniform sampler2D backdrop; // with OVERLAPS: what was drawn here before
uniform sampler2D ink;      // with TEXT or IMAGE
uniform vec4 place;         // the centre, or a text's top left corner; then 1 for a round shape
uniform vec4 halves;        // two half-sizes: a ring's outer and inner edge, a cross's two bars, or a grating's window and sigma
uniform vec4 axes;          // from the screen to a turned box's own frame
uniform vec4 wave;          // with GRATING: radians a pixel across and up, the phase, the contrast

float ellipse(vec2 p, vec2 radii) {
	// A ramp one pixel wide adds pi/12 to a disc's area, and cannot draw one much smaller than a pixel.
	vec2 drawn = max(radii, 0.7);
	vec2 edge = sqrt(drawn * drawn - 1.0 / 12.0);
	vec2 q = (abs(p) + 1e-4) / edge;
	float outside = (length(q) - 1.0) * length(q) / length(q / edge);
	return clamp(0.5 - outside, 0.0, 1.0) * radii.x * radii.y / (drawn.x * drawn.y);
}

float box(vec2 p, vec2 halfSize) {
	vec2 overlap = max(min(p + 0.5, halfSize) - max(p - 0.5, -halfSize), 0.0);
	return overlap.x * overlap.y;
}

// inkAt returns the item's light, and the share of the pixel that it covers.
vec4 inkAt(vec2 p) {
	vec2 turned = mat2(axes) * p;
#if defined(TEXT)
	return vec4(color.rgb, texelFetch(ink, ivec2(p.x, -p.y), 0).r);
#elif defined(IMAGE)
	vec4 texel = texture(ink, 0.5 + vec2(0.5, -0.5) * turned / halves.xy);
	return vec4(color.rgb * texel.rgb / max(texel.a, 1e-6), texel.a * box(turned, halves.xy));
#elif defined(GRATING)
	vec2 sigmas = halves.z > 0.0 ? p / halves.zw : vec2(0.0);
	float swing = wave.w * exp(-0.5 * dot(sigmas, sigmas)) * cos(dot(wave.xy, p) + wave.z);
	return vec4(color.rgb * (1.0 + swing), ellipse(p, halves.xy));
#else
	if (place.z > 0.0) return vec4(color.rgb, max(ellipse(p, halves.xy) - ellipse(p, halves.zw), 0.0));
	return vec4(color.rgb, box(turned, halves.xy) + box(turned, halves.zw) - box(turned, min(halves.xy, halves.zw)));
#endif
}

// noise is uniform from 0 to 1, and independent for each pixel and channel.
vec3 noise() {
	uvec3 h = (uint(gl_FragCoord.y) * 16411u + uint(gl_FragCoord.x)) * 3u + uvec3(1u, 2u, 3u);
	h = (h ^ (h >> 16u)) * 0x7feb352du;
	h = (h ^ (h >> 15u)) * 0x846ca68bu;
	return (vec3((h ^ (h >> 16u)) >> 20u) + 0.5) / 4096.0;
}

// dither chooses by chance between the two levels on either side of a light, so that on average it is exact.
void dither(vec3 light) {
	vec3 near = round(255.0 * lookUp(sqrt(max(light, 0.0)), 0)) / 255.0;
	vec3 rest = light - lightOf(near);
	vec3 other = near + sign(rest) / 255.0;
	vec3 gap = abs(lightOf(other) - lightOf(near));
	pixel = vec4(mix(near, other, greaterThan(abs(rest), gap * noise())), 1.0);
}

void main() {
	vec4 inked = inkAt(gl_FragCoord.xy - place.xy);
	float share = inked.a * color.a;
	if (share <= 0.0) discard;
#if defined(LAYERED)
	pixel = vec4(inked.rgb, 1.0) * share;
#else
#if defined(OVERLAPS)
	vec3 under = lightOf(texelFetch(backdrop, ivec2(gl_FragCoord.xy), 0).rgb);
#else
	vec3 under = background.rgb;
#endif
#if defined(GRATING)
	dither(mix(under, inked.rgb, share));
#else
	emit(mix(under, inked.rgb, share));
#endif
#endif
}
