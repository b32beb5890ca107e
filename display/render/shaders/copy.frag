uniform sampler2D backdrop;

void main() { pixel = texelFetch(backdrop, ivec2(gl_FragCoord.xy), 0); }
