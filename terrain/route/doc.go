// Package route finds ways across a terrain for each mobility class.
//
// A [Planner] surveys the ground into a sheet: a graph whose nodes are a square lattice of posts across country and the
// points of every road, and whose edges are all passable. The nodes of each small block that connect with each other form a
// region, and regions that connect form a component. A request is then answered in stages:
//
//  1. Each end is joined to the nodes around it, its gates. If the ends share no component, there is no route.
//  2. A search over regions marks a corridor: the blocks along every nearly cheapest way.
//  3. A search over nodes finds the cheapest way within the corridor.
//  4. Legs across country are straightened, moved clear of obstacles and rounded. Legs on roads are left as they are.
//
// Gaps that are too narrow for the lattice, such as those between houses, are threaded on a grid of a few metres, made for
// the occasion.
//
// A sheet is a pure function of the terrain, so a route does not depend on what was asked before it.
package route
