// Package release names the release, for both programs.
package release

// Version is the release that this source belongs to.
const Version = "0.1.0"
