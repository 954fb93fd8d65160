-- Takes a position that overlooks an objective, and fires on whatever shows itself there until it is told to lift.
--
-- It sends the signal "set" once in position, and finishes on the signal "lift".

---@param unit OwnUnit
---@return Place
local function position(unit)
  return unit.params.position or drills.firing_position(unit, unit, unit.params.objective)
end

--- An enemy on the objective that has gone to ground, and that no friend is close to; or nil.
---@param unit OwnUnit
---@return Contact?
local function hidden_enemy(unit)
  local enemy = unit:nearest_enemy { area = unit.params.objective:circle(400), domain = "land" }
  return enemy and unit:can_see(enemy) and drills.clear_of_friends(unit, enemy.position) and enemy or nil
end

return doctrine {
  params = {
    objective = param.point "what to fire on",
    position  = param.point "where from; by default, it chooses" :optional() :goal(),
  },
  needs = "weapons",
  signals = { "set", "lift" },
  initial = "plan",
  on = {
    lift = { to = "finish", why = "it was told to lift its fire", act = function(unit) unit:signal_subordinates "lift" end },
  },
  states = {
    plan = drills.plan "occupy",
    command = {
      enter = function(unit)
        local objective, parts = unit.params.objective, drills.organize(unit)
        for sub, place in pairs(drills.abreast(unit, parts.line, position(unit), objective)) do
          sub:order("support-by-fire", { objective = objective, position = place }, "to support by fire")
        end
        drills.support(unit, parts, parts.line, objective)
      end,
      on = {
        set = function(unit, event)
          if event.from and event.from:commander() == unit then unit:signal "set" end
        end,
      },
      when = { drills.keep_up() },
    },
    occupy = {
      enter = function(unit) unit:fire_at_will() end,
      doctrine = "advance",
      params = function(unit) return { to = position(unit), facing = unit.params.objective, by = "concealed" } end,
      on = { done = { to = "fire", why = "it is in position" }, failed = { to = "fire", why = "it makes the best of where it is" } },
    },
    fire = {
      enter = function(unit) unit:signal "set" end,
      when = {
        drills.call_for_fire(),
        { why = "it keeps their heads down",
          test = function(unit)
            return not unit:firing() and not unit:busy() and unit:time() >= (unit.mem.next_burst or 0) and unit:ammunition() > 0.5
          end,
          act = function(unit)
            unit.mem.next_burst = unit:time() + 30
            local enemy = hidden_enemy(unit)
            if enemy then unit:suppress(enemy, { duration = "12s", radius = 30 }) end
          end },
      },
    },
  },
  reactions = {
    shelled = drills.shelled { during = "fire" },
    air_attack = drills.air_attack { during = "fire" },
  },
}
