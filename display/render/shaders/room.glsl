// The room, traced ray by ray. Places are metres from the eye, in the room's axes.
uniform vec4 rayAtOrigin, rayAcross, rayUp; // the ray through a pixel, and its change from one pixel to the next
uniform vec4 roomMin, roomMax;              // roomMin.w is 0 where there is no room
uniform vec4 eye;
uniform vec4 background;

vec3 pixelRay() { return rayAtOrigin.xyz + gl_FragCoord.x * rayAcross.xyz + gl_FragCoord.y * rayUp.xyz; }

// A pixel's footprint on a plane: its centre, and the steps to its neighbours.
struct Footprint { vec3 at, across, up; };

Footprint land(vec3 ray, float reach, vec3 normal) {
	vec3 slide = ray / dot(ray, normal);
	return Footprint(ray * reach, reach * (rayAcross.xyz - slide * dot(rayAcross.xyz, normal)), reach * (rayUp.xyz - slide * dot(rayUp.xyz, normal)));
}

// Patterns are averaged over the footprint, so that they fade with distance and never shimmer.
float checks(vec2 p, vec2 blur) {
	vec2 wave = 2.0 * (abs(fract((p - 0.5 * blur) * 0.5) - 0.5) - abs(fract((p + 0.5 * blur) * 0.5) - 0.5)) / blur;
	return wave.x * wave.y;
}

float joints(vec2 p, vec2 blur, float width) {
	vec2 high = p + 0.5 * (width + blur), low = p + 0.5 * (width - blur);
	vec2 share = ((floor(high) - floor(low)) * width + min(fract(high), width) - min(fract(low), width)) / blur;
	return 1.0 - (1.0 - share.x) * (1.0 - share.y);
}

// Returns the room's light along a ray. ground is where it lands, and onFloor is 1 if that is the floor.
vec3 room(vec3 ray, out Footprint ground, out float onFloor) {
	ray += vec3(equal(ray, vec3(0.0))) * 1e-9;
	vec3 exits = mix(roomMin.xyz, roomMax.xyz, step(0.0, ray)) / ray;
	float reach = min(exits.x, min(exits.y, exits.z));
	bool level = exits.y == reach, side = !level && exits.x == reach;
	ground = land(ray, reach, vec3(side, level, !side && !level));
	onFloor = float(level && ray.y < 0.0);

	#define ON_FACE(v) vec2(side ? (v).z : (v).x, level ? (v).z : (v).y)
	vec3 place = ground.at + eye.xyz, spread = sqrt(ground.across * ground.across + ground.up * ground.up);
	vec3 toEdges = min(ground.at - roomMin.xyz, roomMax.xyz - ground.at);
	vec2 p = ON_FACE(place), blur = max(1.2 * ON_FACE(spread), 1e-3), edges = ON_FACE(toEdges);

	// Tiles of 1 m on the floor and blocks of 2 m by 1 m on the walls, each with a finer check.
	vec2 tiles = level ? vec2(1.0) : vec2(0.5, 1.0);
	float pattern = 1.0 + (level ? 0.16 : 0.05) * checks(p * tiles, blur * tiles) + 0.03 * checks(p * 4.0, blur * 4.0);
	pattern *= 1.0 - 0.45 * joints(p * tiles, blur * tiles, 0.03);
	vec3 paint = level ? vec3(0.27, 0.27, 0.23) : side ? vec3(0.33, 0.41, 0.48) : vec3(0.45, 0.54, 0.62);

	// Less light reaches the corners. Faces meet in one colour, which leaves no jagged edge between them.
	vec2 open = edges / (edges + 1.5), pixels = edges / blur;
	vec3 light = paint * pattern * (0.6 + 0.4 * open.x) * (0.6 + 0.4 * open.y) * 1.25;
	light = mix(vec3(0.16, 0.18, 0.19), light, clamp(min(pixels.x, pixels.y) - 0.1, 0.0, 1.0));
	return roomMin.w > 0.0 && reach > 0.0 ? light : background.rgb;
}
