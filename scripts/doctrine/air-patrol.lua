-- Circles a station, intercepts aircraft that come near it, is not drawn away, and goes home when low on fuel or missiles.

--- The nearest aircraft inside a circle about the station.
---@param unit OwnUnit
---@param radius number
---@return Contact?
local function intruder(unit, radius)
  return unit:nearest_enemy { domain = "air", age = 30, area = unit.params.station:circle(radius) }
end

---@type Rule[]
local GO_HOME = {
  { to = "go_home", why = "it is low on fuel", test = function(unit) return unit:fuel() <= unit.params.bingo end },
  { to = "go_home", why = "it has nothing left to fire", test = function(unit) return unit:weapon_range() == 0 and not unit:firing() end },
  { to = "go_home", why = "its time on station is up",
    test = function(unit) return unit.params.duration and unit:time() - unit.mem.began >= unit.params.duration end },
}

return doctrine {
  params = {
    station  = param.point "what to circle",
    radius   = param.distance "of the circle" :default "6km",
    commit   = param.distance "how near the station an aircraft must be for it to intercept" :default "40km",
    altitude = param.distance "above the ground; by default, its usual height" :optional(),
    duration = param.duration "how long to stay; by default, while its fuel lasts" :optional(),
    bingo    = param.share "the fuel with which it goes home" :default "25%",
    base     = param.point "where home is; by default, where it starts" :optional(),
  },
  needs = "weapons",
  initial = "plan",
  states = {
    plan = drills.plan "take_off",
    command = drills.pass_on("air-patrol", function(_, params, i) params.radius = params.radius * (1 + 0.3 * (i - 1)) end),
    take_off = {
      enter = function(unit) unit.mem = { began = unit:time(), base = unit.params.base or unit:position() } end,
      decide = { { to = "patrol", why = "it sets out", score = 1 } },
    },
    patrol = {
      enter = function(unit)
        unit:return_fire()
        unit:orbit(unit.params.station, { radius = unit.params.radius, altitude = unit.params.altitude, duration = "24h" })
      end,
      on = { done = "patrol", failed = "fail" },
      when = {
        { to = "intercept", why = "an aircraft is near the station",
          test = function(unit) return unit:time_in_state() >= 5 and unit:weapon_range() > 0 and intruder(unit, unit.params.commit) end },
        unpack(GO_HOME),
      },
    },
    intercept = {
      enter = function(unit)
        unit.mem.target = intruder(unit, unit.params.commit)
        unit:engage(unit.mem.target, { altitude = unit.params.altitude })
      end,
      on = { done = { to = "patrol", why = "the intruder is gone" }, failed = "patrol" },
      when = {
        { to = "patrol", why = "it will not be drawn away",
          test = function(unit) return unit.params.station:distance_to(unit.mem.target) > 1.25 * unit.params.commit end },
        unpack(GO_HOME),
      },
    },
    go_home = {
      enter = function(unit)
        unit:return_fire()
        unit:signal "off_station"
        unit:move_to(unit.mem.base)
      end,
      on = { done = { to = "finish", why = "it is home" }, failed = "fail" },
    },
  },
}
