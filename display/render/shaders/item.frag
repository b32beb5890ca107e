// One flat item. Lengths are pixels.
uniform vec4 color;
uniform vec4 background;
uniform sampler2D backdrop; // with OVERLAPS: what was drawn here before
uniform sampler2D ink;      // with TEXT
uniform vec4 place;         // the centre, or a text's top left corner; then 1 for a round shape
uniform vec4 halves;        // two half-sizes: a ring's outer and inner edge, or a cross's two bars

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

float coverage(vec2 p) {
#ifdef TEXT
	return texelFetch(ink, ivec2(p.x, -p.y), 0).r;
#else
	if (place.z > 0.0) return max(ellipse(p, halves.xy) - ellipse(p, halves.zw), 0.0);
	return box(p, halves.xy) + box(p, halves.zw) - box(p, min(halves.xy, halves.zw));
#endif
}

void main() {
	float share = coverage(gl_FragCoord.xy - place.xy) * color.a;
	if (share <= 0.0) discard;
#if defined(LAYERED)
	pixel = vec4(color.rgb, 1.0) * share;
#elif defined(OVERLAPS)
	emit(mix(lightOf(texelFetch(backdrop, ivec2(gl_FragCoord.xy), 0).rgb), color.rgb, share));
#else
	emit(mix(background.rgb, color.rgb, share));
#endif
}
