// Package render draws scenes with OpenGL 3.3.
//
// Edges are antialiased by working out how much of each pixel a shape covers, and all mixing is done in linear
// light. Shaders apply the screen's gamma themselves, so there is no multisampling, blending or second pass, and a
// dot on black costs a clear and a few hundred pixels.
package render
