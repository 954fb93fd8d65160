-- Takes up a position and holds it, and falls back if it has somewhere to go and losses mount.

--- Where the enemy is expected: as ordered, or else where it is known to be.
---@param unit OwnUnit
---@return Place?
local function threat(unit)
  return unit.params.facing or unit:enemy_center { domain = "land" }
end

---@param unit OwnUnit
local function may_fall_back(unit)
  return unit.params.fallback and not unit.mem.fell_back
end

return doctrine {
  params = {
    position = param.point "what to hold; by default, where it stands" :optional() :goal(),
    facing   = param.point "where the enemy is expected" :optional(),
    open_at  = param.distance "how near it lets the enemy come before it fires; by default, it fires at once" :optional(),
    fallback = param.point "where to go if it cannot hold; by default, it stays" :optional() :goal(),
    break_at = param.share "the strength at or below which it falls back" :default "50%",
  },
  needs = "weapons",
  initial = "prepare",
  states = {
    prepare = {
      enter = function(unit)
        local position = unit.params.position
        if unit.params.open_at then unit:return_fire() end
        if position and unit:distance_to(position) > 150 then
          unit:occupy(position, { facing = threat(unit) })
        else
          unit:take_cover { facing = threat(unit) }
        end
      end,
      on = {
        done = { to = "watch", why = "it is in position", act = function(unit) unit:signal "set" end },
        failed = { to = "watch", why = "it makes the best of where it is" },
      },
    },
    watch = {
      on = { fired_on = "fight" },
      when = {
        { to = "fight", why = "the enemy is in range",
          test = function(unit) return unit:enemies(unit.params.open_at or unit:weapon_range()) > 0 end },
      },
    },
    fight = {
      enter = function(unit) unit:fire_at_will() end,
      on = { broken = { to = "withdraw", test = may_fall_back } },
      when = {
        { to = "withdraw", why = "its losses are too heavy",
          test = function(unit) return may_fall_back(unit) and unit:strength() <= unit.params.break_at end },
        { to = "watch", why = "the enemy is gone",
          test = function(unit) return unit:enemies() == 0 and not unit:under_fire "1m" end,
          act = function(unit) if unit.params.open_at then unit:return_fire() end end },
      },
    },
    withdraw = {
      enter = function(unit)
        unit.mem.fell_back = true
        unit:signal "falling_back"
        unit:smoke()
        unit:occupy(unit.params.fallback, { facing = threat(unit), by = "concealed" })
      end,
      on = { done = "fight", failed = { to = "fight", why = "it cannot get away" } },
    },
  },
}
