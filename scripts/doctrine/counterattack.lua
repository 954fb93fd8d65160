-- Waits behind the line, strikes the flank of an enemy that enters a zone, and goes back to wait again.
--
-- The signal "counterattack" launches it at once.

local FLANK = 600 -- metres to one side of the enemy from which it turns in

---@param unit OwnUnit
local function intruders(unit)
  return unit:enemies { area = unit.params.zone, domain = "land", age = 45 }
end

--- Aims at where the enemy is, by way of whichever of its flanks is nearer.
---@param unit OwnUnit
local function aim(unit)
  local zone = unit.params.zone
  local enemy = unit:nearest_enemy { area = zone, domain = "land" }
  local objective = drills.reachable(unit, unit:enemy_center { area = zone, domain = "land" } or zone:center(), unit:position())
  if not enemy or enemy.distance < drills.scaled(unit, 2 * FLANK) then return { objective = objective } end
  local heading, reach = enemy.speed > 1 and enemy.heading or objective:bearing_to(unit), drills.scaled(unit, FLANK)
  local left, right = objective:offset(heading - 70, reach), objective:offset(heading + 70, reach)
  local flank = unit:distance_to(left) < unit:distance_to(right) and left or right
  return { objective = objective, via = unit:can_reach(flank) and flank or nil }
end

return doctrine {
  params = {
    zone     = param.area "the ground to keep clear" :goal(),
    position = param.point "where to wait; by default, where it stands" :optional() :goal(),
    launch   = param.count "how many enemies in the zone launch it" :default(2),
    odds     = param.number "the most enemies for each of its own weapons that it will attack" :default(2),
  },
  needs = "weapons",
  initial = "assemble",
  states = {
    assemble = {
      enter = function(unit) unit.mem.post = unit.params.position or unit.mem.post or unit:position() end,
      doctrine = "advance",
      params = function(unit)
        -- With no commander to tell it of the enemy, it must watch the zone itself.
        return { to = unit.mem.post, facing = unit.params.zone, stance = unit:commander() and "hidden" or "hull-down" }
      end,
      on = { done = "wait", failed = "wait", counterattack = "strike" },
    },
    wait = {
      on = { counterattack = "strike" },
      decide = {
        { to = "strike", why = "the enemy is in the zone",
          score = function(unit)
            local count = intruders(unit)
            return count >= unit.params.launch and count <= unit.params.odds * unit:armed() and 1
          end },
        { to = "block", why = "there are too many to attack",
          score = function(unit) return intruders(unit) > unit.params.odds * unit:armed() and 1 end },
      },
    },
    strike = {
      enter = function(unit) unit:signal "counterattacking" end,
      doctrine = "assault",
      params = aim,
      on = { done = { to = "assemble", why = "it has swept the zone" }, failed = { to = "block", why = "its attack failed" } },
    },
    block = {
      doctrine = "defend",
      params = function(unit) return { facing = unit:enemy_center { domain = "land" } or unit.params.zone } end,
      on = { counterattack = "strike" },
      when = {
        { to = "assemble", why = "the zone is clear", test = function(unit) return unit:time_in_state() > 60 and intruders(unit) == 0 end },
      },
    },
  },
  reactions = {
    shelled = drills.shelled { during = "wait" },
    resupply = drills.resupply { during = "wait" },
  },
}
