-- Keeps behind other units and out of their fight, as a headquarters or supplies do.

--- Where it should be, or nil if it is near enough.
---@param unit OwnUnit
---@return Place?
local function station(unit)
  local center, gap = drills.center(unit.params.units), unit.params.distance
  if center and unit:distance_to(center) > 1.4 * gap + 50 then return center:toward(unit, gap) end
end

return doctrine {
  params = {
    units    = param.list "whom to keep behind" :of "unit",
    distance = param.distance "how far behind" :default "800m",
  },
  initial = "wait",
  states = {
    wait = {
      when = {
        { to = "close_up", why = "the others have moved on",
          test = function(unit) return unit:time_in_state() >= 10 and not unit:under_fire "1m" and station(unit) end },
      },
    },
    close_up = {
      enter = function(unit)
        local here = unit:position()
        unit:move_to(drills.reachable(unit, station(unit) or here, here), { by = unit:enemies() > 0 and "concealed" or "fastest" })
      end,
      on = { done = "wait", failed = { to = "rest", why = "it cannot follow" } },
    },
    rest = { after = { "3m", to = "wait" } },
  },
  reactions = {
    hide = {
      trigger = "fired_on", priority = 2, why = "it has come too close",
      enter = function(unit)
        unit:smoke()
        unit:take_cover { stance = "hidden", radius = drills.scaled(unit, 300), speed = drills.FLAT_OUT }
        unit:wait "1m"
      end,
    },
    shelled = drills.shelled(),
    air_attack = drills.air_attack(),
  },
}
