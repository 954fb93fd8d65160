-- Keeps guns ready for calls, fires on planned and reported targets, and moves after firing so as not to be found.
--
-- The signal "fire" starts the planned targets, if it was told to wait for it.

local SETTLE = 20 -- seconds of silence after which a shoot is over

--- The next planned target, if it is time for that.
---@param unit OwnUnit
---@return Place?
local function planned(unit)
  local params = unit.params
  if params.targets and (not params.on_call or unit:heard "fire") then return params.targets[(unit.mem.fired or 0) + 1] end
end

---@param unit OwnUnit
local function reported(unit)
  if unit:ammunition() <= 0.4 or unit:time() < (unit.mem.next_shoot or 0) then return nil end -- the rest is kept for calls
  unit.mem.next_shoot = unit:time() + 10
  return drills.fire_target(unit, unit:weapon_range())
end

return doctrine {
  params = {
    position = param.point "where to set up; by default, where it stands" :optional() :goal(),
    targets  = param.list "places to shell in turn" :of "point" :optional(),
    on_call  = param.boolean "whether those wait for the signal \"fire\"" :default(false),
    rounds   = param.count "for each gun on each target" :default(4),
    scoot    = param.distance "how far it moves after a shoot; 0 to stay" :default "400m",
  },
  needs = "weapons",
  signals = { "fire" },
  initial = "plan",
  states = {
    plan = drills.plan "set_up",
    command = {
      enter = function(unit)
        local params, parts = unit.params, drills.organize(unit)
        local guns = #parts.guns > 0 and parts.guns or parts.line
        local places = params.position and drills.abreast(unit, guns, params.position, drills.ahead(unit), 700 * #guns) or {}
        for _, sub in ipairs(guns) do
          sub:order("fire-support", {
            position = places[sub], targets = params.targets, on_call = params.on_call, rounds = params.rounds, scoot = params.scoot,
          }, "to support with fire")
        end
        parts.guns = {}
        drills.support(unit, parts, guns)
      end,
      on = { fire = function(unit) unit:signal_subordinates "fire" end },
    },
    set_up = {
      enter = function(unit) if unit.params.position then unit:move_to(unit.params.position) else unit:hold() end end,
      on = { done = "ready", failed = { to = "ready", why = "it makes the best of where it is" } },
    },
    ready = {
      decide = {
        { to = "shoot", why = "a planned target is due", score = function(unit) return not unit:firing() and planned(unit) and 3 end,
          act = function(unit) unit.mem.target, unit.mem.fired = planned(unit), (unit.mem.fired or 0) + 1 end },
        { to = "answer", why = "fire has been called for", score = function(unit) return unit:firing() and 2 end },
        { to = "shoot", why = "an enemy has been reported in range",
          score = function(unit)
            unit.mem.target = unit:enemies() > 0 and reported(unit) or nil
            return unit.mem.target and 1
          end },
      },
    },
    shoot = {
      enter = function(unit)
        unit.mem.next_shoot = unit:time() + 240
        unit:call_for_fire(unit.mem.target, { guns = unit, rounds = unit.params.rounds })
      end,
      on = {
        done = { { to = "ready", why = "it has more targets", test = planned }, { to = "answer" } },
        failed = { to = "ready", why = "it cannot fire on that" },
      },
    },
    answer = {
      enter = function(unit) unit.mem.last_round = unit:time() end,
      when = {
        { test = function(unit) return unit:firing() end, act = function(unit) unit.mem.last_round = unit:time() end },
        { to = "displace", why = "it has given its position away",
          test = function(unit) return unit:time() - unit.mem.last_round >= SETTLE end },
      },
    },
    displace = {
      enter = function(unit)
        -- Round and round its post, so that it stays in range.
        unit.mem.post, unit.mem.moves = unit.mem.post or unit:position(), (unit.mem.moves or 0) + 1
        if unit.params.scoot == 0 then return unit:hold() end
        unit:move_to(drills.reachable(unit, unit.mem.post:offset(90 + 110 * unit.mem.moves, unit.params.scoot), unit.mem.post))
      end,
      on = { done = "ready", failed = "ready" },
    },
  },
  reactions = {
    shelled = drills.shelled { except = { "command", "displace" }, test = function(unit) return unit:speed() < 1 end },
    air_attack = drills.air_attack { except = "command" },
    overrun = {
      trigger = "fired_on", priority = 5, except = "command", why = "guns are no match for direct fire",
      enter = function(unit)
        local here = unit:position()
        unit.mem.post = drills.reachable(unit, here:away_from(unit:nearest_enemy() or drills.ahead(unit), 1500), here)
        unit:smoke()
        unit:move_to(unit.mem.post, { by = "concealed", speed = drills.FLAT_OUT })
      end,
    },
    resupply = drills.resupply { during = "ready" },
  },
}
