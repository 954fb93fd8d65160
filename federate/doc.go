// Package federate is what DIS and HLA share: it stands between the world's frames and commands, which are on the map and in
// simulation time, and states and shots as a network carries them, in ECEF and by the wall clock.
//
// A [Publisher] decides what peers must be told, by running the dead reckoning that they run, and tells an [Audience]. An
// [Outbox] does that beside the tick. [Remotes] keeps what peers have said, and turns it into commands; a [Steward] does as their
// managers ask. A [Clock] gives them all their time, and a [PeerClock] relates it to a peer's. A [Policy] holds the user's
// choices. A [Link] joins all these to a world, and a protocol adds only a [Wire]: an encoding and a transport.
package federate
