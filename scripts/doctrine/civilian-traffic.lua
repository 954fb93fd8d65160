-- Goes about its business: drives or walks between places by road, stops a while at each, and flees from shelling.
--
-- A unit moves as one group. For traffic that goes separate ways, give this to a unit with subordinates.

--- Another place that it can get to, or nil.
---@param unit OwnUnit
---@return Place?
local function errand(unit)
  local places, here = unit.params.places, unit:position()
  for _ = 1, 8 do
    local place = places and places[math.random(#places)]
      or unit.mem.home:offset(360 * math.random(), drills.scaled(unit, unit.params.radius) * math.sqrt(math.random()))
    if place:distance_to(here) > drills.scaled(unit, 150) and unit:can_reach(place) then return place end
  end
end

return doctrine {
  params = {
    places = param.list "where it goes, in any order; by default, anywhere near where it starts" :of "point" :optional() :goal(),
    radius = param.distance "how far it strays with no places; a quarter of this on foot" :default "2km",
    stay   = param.duration "how long it stops at each, on average" :default "2m",
    speed  = param.speed "how fast; by default, its cruising speed" :optional(),
  },
  initial = "plan",
  states = {
    plan = drills.plan "stop",
    command = drills.pass_on "civilian-traffic",
    stop = {
      -- The first stop is short, so that the roads are busy from the start.
      enter = function(unit)
        unit.mem.pause = 1 + math.random() * (unit.mem.home and 2 * unit.params.stay or math.min(unit.params.stay, 20))
        unit.mem.home = unit.mem.home or unit:position()
      end,
      after = { function(unit) return unit.mem.pause end, to = "travel", why = "it has somewhere to go" },
    },
    travel = {
      enter = function(unit)
        local place = errand(unit)
        if not place then return unit:wait "30s" end
        -- Each stops a little apart from the others that come here.
        local spot = drills.reachable(unit, place:offset(360 * math.random(), 15 + 25 * math.random()), place)
        unit:move_to(spot, { by = "road", speed = unit.params.speed, formation = "column" })
      end,
      on = { done = { to = "stop", why = "it has arrived" }, failed = "stop" },
    },
    flee = {
      enter = function(unit, event)
        local here = unit:position()
        local away = here:away_from(event and event.at or drills.ahead(unit), drills.scaled(unit, 1500))
        unit:move_to(drills.reachable(unit, away, here), { speed = drills.FLAT_OUT })
        unit:wait "5m"
      end,
      on = { done = "stop", failed = "stop" },
    },
  },
  on = {
    shelled = { to = "flee", test = function(unit) return unit.state ~= "command" end },
    hit = { to = "flee", test = function(unit) return unit.state ~= "command" and unit.state ~= "flee" end },
  },
}
