// Package geo places things on the earth.
//
// The world is simulated in metres on a [Map], a conformal plane about a point of the exercise, with heights above sea level.
// People name positions in degrees, UTM or MGRS ([Parse]); elevation files come in degrees or UTM ([CRS]); DIS and HLA use
// earth-centred, earth-fixed (ECEF) coordinates, whose heights are above the ellipsoid. A [Place] joins the map to ECEF at one
// point, for positions, velocities and orientations alike. The datum is always WGS84, and sea level is the EGM96 [Geoid].
package geo
