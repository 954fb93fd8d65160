-- Guards a place or a unit against aircraft: lets them come well within range, fires, and then moves to a new position.
--
-- It warns its commander and siblings with the signal "air_raid".

---@param unit OwnUnit
---@return number
local function opening_range(unit)
  return unit.params.open_at or 0.75 * unit:weapon_range()
end

--- How far it lets the unit that it protects get away.
---@param unit OwnUnit
local function leash(unit)
  return math.min(0.3 * unit:weapon_range(), 3000)
end

---@type Rule
local IN_RANGE = {
  to = "engage", why = "an aircraft is well within range",
  test = function(unit) return unit:enemies { domain = "air", within = opening_range(unit), age = 15 } > 0 end,
}

---@param unit OwnUnit
local function warn(unit)
  if unit:time() < (unit.mem.next_warning or 0) or unit:enemies { domain = "air" } == 0 then return end
  unit.mem.next_warning = unit:time() + 120
  unit:signal "air_raid"
end

return doctrine {
  params = {
    position = param.point "where to set up; by default, where it stands" :optional() :goal(),
    protect  = param.unit "a unit to keep up with" :optional(),
    open_at  = param.distance "how near it lets aircraft come; by default, three quarters of its range" :optional(),
    scoot    = param.distance "how far it moves after an engagement; 0 to stay" :default "300m",
  },
  needs = "weapons",
  initial = "plan",
  states = {
    plan = drills.plan "set_up",
    command = drills.pass_on("air-defence", function(unit, params, i, count)
      local post = params.position and params.position:offset(360 * i / count, drills.scaled(unit, 600))
      params.position = post and drills.reachable(unit, post, params.position)
    end),
    set_up = {
      enter = function(unit)
        unit:return_fire()
        if unit.params.position then unit:move_to(unit.params.position) else unit:hold() end
      end,
      on = { done = "watch", failed = { to = "watch", why = "it makes the best of where it is" }, contact = warn },
      when = { IN_RANGE },
    },
    watch = {
      enter = function(unit) unit:return_fire() end,
      on = { contact = warn, air_attack = "engage" },
      when = {
        IN_RANGE,
        { to = "keep_up", why = "the unit that it protects has moved on",
          test = function(unit)
            local ward = unit.params.protect
            return ward and ward:alive() > 0 and unit:time_in_state() >= 15 and unit:distance_to(ward) > leash(unit) + 100
          end },
      },
    },
    keep_up = {
      enter = function(unit)
        local here = unit:position()
        unit:move_to(drills.reachable(unit, unit.params.protect:position():toward(here, leash(unit) / 2), here))
      end,
      on = { done = "watch", failed = "watch", contact = warn, air_attack = "engage" },
      when = { IN_RANGE },
    },
    engage = {
      enter = function(unit)
        warn(unit)
        unit:fire_at_will()
      end,
      when = {
        { to = "displace", why = "the sky is clear",
          test = function(unit)
            return unit:time_in_state() >= 20 and unit:enemies { domain = "air", within = unit:weapon_range(), age = 20 } == 0
          end },
      },
    },
    displace = {
      enter = function(unit)
        local here = unit:position()
        unit:return_fire()
        unit.mem.moves = (unit.mem.moves or 0) + 1
        if unit.params.scoot == 0 then return unit:hold() end
        unit:move_to(drills.reachable(unit, here:offset(120 * unit.mem.moves, drills.scaled(unit, unit.params.scoot)), here))
      end,
      on = { done = "watch", failed = "watch", air_attack = "engage" },
      when = { IN_RANGE },
    },
  },
  reactions = {
    shelled = drills.shelled { during = "watch" },
    resupply = drills.resupply { during = { "watch", "displace" } },
  },
}
