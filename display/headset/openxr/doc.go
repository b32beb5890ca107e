// Package openxr is as much of OpenXR 1.0 as one stereo OpenGL session needs.
//
// It declares the structures itself and opens the loader at run time, so that neither building nor starting the
// program needs any VR software.
package openxr
