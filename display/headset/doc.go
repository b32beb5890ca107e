// Package headset shows scenes in a VR headset through OpenXR, and reads its head, controller and gaze.
package headset
