// The room alone or, with SOLIDS, all that stands in it too.
#ifdef SOLIDS
struct Solid {
	vec4 centre; // then the radius
	vec4 axis;   // then half the thickness, which is below 0 for a sphere
	vec4 color;
	vec4 shadow; // the matrix xx, xz, zz of its outline on the floor; then how dark it is
};
uniform vec4 solids[MAX_SOLIDS * 4];
uniform vec4 counts; // solids in the room, from far to near; then all solids, with the head-fixed ones last
uniform vec4 panelCentre, panelAcross, panelUp; // panelCentre.w is 0 where there is no panel
uniform sampler2D panel;

Solid solidAt(int i) { return Solid(solids[4 * i], solids[4 * i + 1], solids[4 * i + 2], solids[4 * i + 3]); }

// What a pixel sees of one body.
struct Hit { float cover, reach; vec3 normal; };

// The ray has length 1, and across and up are its changes. As for a flat disc, the light adds up to the true area.
Hit sphere(Solid s, vec3 ray, vec3 across, vec3 up) {
	float along = dot(s.centre.xyz, ray), radius = s.centre.w;
	vec3 offset = ray * along - s.centre.xyz + 1e-4 * along * across;
	float miss = length(offset), pixel = max(along * length(vec2(dot(offset, across), dot(offset, up))) / miss, 1e-9);
	float drawn = max(radius, 0.7 * pixel), edge = sqrt(drawn * drawn - pixel * pixel / 12.0);
	float cover = clamp(0.5 + (edge - miss) / pixel, 0.0, 1.0) * radius * radius / (drawn * drawn);
	float depth = sqrt(max(drawn * drawn - miss * miss, 0.0));
	return along > depth ? Hit(cover, along - depth, offset - ray * depth) : Hit(0.0, 0.0, -ray);
}

Hit cylinder(Solid s, vec3 ray, vec3 across, vec3 up) {
	vec3 axis = s.axis.xyz, normal = -1e-3 * ray;
	float height = dot(s.centre.xyz, axis), radius = s.centre.w, halfThickness = s.axis.w;
	vec3 level = s.centre.xyz - axis * height;
	float bound = length(vec2(radius, halfThickness)) + length(s.centre.xyz) * length(across + up);
	int rays = length(cross(s.centre.xyz, ray)) < bound ? 8 : 0;
	float hits = 0.0, reach = 0.0;
	for (int i = 0; i < rays; i++) {
		// Eight rays, no two in the same row or column of the pixel.
		vec3 d = ray + across * ((float(i) - 3.5) / 8.0) + up * ((float(i * 3 & 7) - 3.5) / 8.0);
		float rise = dot(d, axis) + 1e-12;
		vec3 run = d - axis * rise;
		float speed = max(dot(run, run), 1e-12), nearest = dot(run, level) / speed;
		vec3 miss = run * nearest - level;
		float spare = radius * radius - dot(miss, miss), chord = sqrt(max(spare, 0.0) / speed);
		vec2 caps = (height + vec2(-halfThickness, halfThickness) * sign(rise)) / rise;
		float enter = max(nearest - chord, caps.x);
		if (spare > 0.0 && enter > 0.0 && enter <= min(nearest + chord, caps.y)) {
			hits += 1.0;
			reach += enter;
			normal += enter == caps.x ? -axis * sign(rise) : (run * enter - level) / radius;
		}
	}
	return Hit(hits / 8.0, reach / max(hits, 1.0), normal);
}

// The light is overhead, and the walls scatter it. Nothing is brighter than its own colour, or of another hue.
float shade(vec3 normal, vec3 ray) {
	normal = normalize(normal);
	return 0.42 + 0.33 * normal.y + 0.35 * max(-dot(normal, ray), 0.0);
}

// Blurring a shadow by the pixel's footprint adds to its matrix, and makes it as much fainter as it grows.
float shadow(Solid s, Footprint ground) {
	vec2 a = ground.across.xz, b = ground.up.xz, p = ground.at.xz - s.centre.xz;
	vec3 sharp = s.shadow.xyz, m = sharp + 0.5 * (a.xxy * a.xyy + b.xxy * b.xyy);
	float area = max(m.x * m.z - m.y * m.y, 1e-20);
	float outward = (m.z * p.x * p.x - 2.0 * m.y * p.x * p.y + m.x * p.y * p.y) / area;
	return s.shadow.w * sqrt(max(sharp.x * sharp.z - sharp.y * sharp.y, 0.0) / area) * (1.0 - smoothstep(0.4, 1.6, outward));
}

// Colours from here on are multiplied by their opacity.
vec3 over(vec4 front, vec3 back) { return front.rgb + back * (1.0 - front.a); }

vec4 panelLight(vec3 ray, out float reach) {
	vec3 normal = cross(panelAcross.xyz, panelUp.xyz);
	reach = dot(panelCentre.xyz, normal) / dot(ray, normal);
	Footprint f = land(ray, reach, normal);
	mat2x3 axes = mat2x3(panelAcross.xyz, panelUp.xyz);
	vec2 p = (f.at - panelCentre.xyz) * axes;
	// Less blur than a full footprint's keeps letters crisp.
	vec4 light = textureGrad(panel, p + 0.5, 0.6 * f.across * axes, 0.6 * f.up * axes);
	bool seen = panelCentre.w > 0.0 && reach > 0.0 && dot(ray, normal) < 0.0 && max(abs(p.x), abs(p.y)) < 0.5;
	reach = seen ? reach * length(ray) : 1e9;
	return seen ? light : vec4(0.0);
}

vec3 furnish(vec3 light, vec3 ray, Footprint ground, float onFloor) {
	for (int i = 0; i < int(counts.x); i++) light *= 1.0 - (onFloor > 0.0 ? shadow(solidAt(i), ground) : 0.0);

	// The nearest layer is held back, so that a ball half way through the paddle shows on both sides of it.
	float frontReach;
	vec4 front = panelLight(ray, frontReach);
	float scale = 1.0 / length(ray);
	for (int i = 0; i < int(counts.y); i++) {
		Solid s = solidAt(i);
		Hit hit;
		if (s.axis.w < 0.0) hit = sphere(s, ray * scale, rayAcross.xyz * scale, rayUp.xyz * scale);
		else hit = cylinder(s, ray * scale, rayAcross.xyz * scale, rayUp.xyz * scale);
		if (!(hit.cover > 0.0)) continue;
		bool headFixed = i >= int(counts.x), nearest = headFixed || hit.reach < frontReach;
		vec4 layer = vec4(s.color.rgb * (headFixed ? 1.0 : shade(hit.normal, ray * scale)), 1.0) * s.color.a * hit.cover;
		light = over(nearest ? front : layer, light);
		if (nearest) {
			front = layer;
			frontReach = hit.reach;
		}
	}
	return over(front, light);
}
#endif

void main() {
	Footprint ground;
	float onFloor;
	vec3 ray = pixelRay(), light = room(ray, ground, onFloor);
#ifdef SOLIDS
	light = furnish(light, ray, ground, onFloor);
#endif
	emit(light);
}
