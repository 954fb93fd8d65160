// Package review answers questions about a recording. [Export] hands its events and tracks to other tools, [Explain] says why a
// unit did what it did, and [Report] writes the page for the after-action review. All three read only what was stored.
package review
