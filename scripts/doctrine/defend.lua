-- Takes up a position and holds it, calls for fire, and falls back if it has somewhere to go and losses mount.
--
-- Carriers put their squads on the ground. A commander spreads its line across the front, and can hold back a reserve.
-- It sends the signal "set" once in position, and "falling_back" when it goes.

local FRONT = 60 -- degrees to each side that its armour and its cover face

--- What it is to hold, or nil for where it stands.
---@param unit OwnUnit
---@return Place?
local function position(unit)
  return unit.mem.fell_back and unit.params.fallback or unit.params.position
end

---@param unit OwnUnit
local function may_fall_back(unit)
  return unit.params.fallback and not unit.mem.fell_back
end

---@type Rule
local WORN_DOWN = {
  to = "withdraw", why = "its losses are too heavy",
  test = function(unit) return may_fall_back(unit) and unit:strength() <= unit.params.break_at end,
}

--- The nearest enemy in sight, unless there is one to the front to keep it facing that way.
---@param unit OwnUnit
---@return Contact?
local function outflanked_by(unit)
  local contacts = unit:contacts { domain = "land", age = 20, within = unit:weapon_range() }
  for i = 1, math.min(#contacts, 20) do
    if math.abs((unit:bearing_to(contacts[i]) - unit:heading() + 180) % 360 - 180) < FRONT then return nil end
  end
  return contacts[1]
end

---@param unit OwnUnit
local function settle(unit)
  for _, squad in ipairs(drills.squads(unit)) do
    squad:order("defend", { facing = drills.threat(unit), open_at = unit.params.open_at }, "to hold the position")
  end
  unit:signal "set"
end

---@param unit OwnUnit
local function lead(unit)
  local params, parts = unit.params, drills.organize(unit)
  local threat, forward = drills.threat(unit), parts.line
  local center = position(unit) or drills.center(forward) or unit:position()
  local reserve
  if params.reserve and #forward >= 3 then
    local function worth(sub) return (sub:role() == "tank" and 1e6 or 0) + sub:distance_to(threat) end
    table.sort(forward, function(a, b) return worth(a) > worth(b) end)
    reserve = table.remove(forward, 1)
  end
  local places = position(unit) and not unit.mem.fell_back and drills.abreast(unit, forward, center, threat) or {}
  for _, sub in ipairs(forward) do
    sub:order("defend", { position = places[sub], facing = threat, open_at = params.open_at }, "to hold its part of the front")
  end
  if reserve then
    local reach = drills.frontage(forward) / 2 + drills.scaled(unit, 900)
    local behind = drills.reachable(unit, center:away_from(threat, 0.7 * reach), center)
    reserve:order("counterattack", { zone = center:circle(reach), position = behind }, "to be the reserve")
  end
  drills.support(unit, parts, forward, center:toward(threat, 2000))
  unit.mem.unset = #forward
end

return doctrine {
  params = {
    position = param.point "what to hold; by default, where it stands" :optional() :goal(),
    facing   = param.point "where the enemy is expected" :optional(),
    open_at  = param.distance "how near it lets the enemy come before it fires; by default, it fires at once" :optional(),
    fallback = param.point "where to go if it cannot hold; by default, it stays" :optional() :goal(),
    break_at = param.share "the strength at or below which it falls back" :default "50%",
    reserve  = param.boolean "whether a commander of three or more holds one back to counterattack" :default(false),
  },
  needs = "weapons",
  initial = "plan",
  states = {
    plan = {
      decide = {
        { to = "command", why = "it has subordinates to lead", score = function(unit) return #drills.elements(unit) > 0 and 4 end },
        { to = "dismount", why = "it fights on foot", score = function(unit) return unit:carrier() and 3 end },
        { to = "travel", why = "it is not yet there",
          score = function(unit) return not unit.mem.fell_back and position(unit) and unit:distance_to(position(unit)) > 150 and 2 end },
        { to = "prepare", why = "it is where it should be", score = 1 },
      },
    },
    dismount = {
      enter = function(unit) unit:dismount() end,
      on = { done = "plan", failed = { to = "fail", why = "its carriers did not stop" } },
    },
    travel = {
      enter = function(unit) if unit.params.open_at then unit:return_fire() end end,
      doctrine = "advance",
      params = function(unit) return { to = position(unit) } end,
      on = { done = "prepare", failed = { to = "prepare", why = "it makes the best of where it is" } },
    },
    prepare = {
      enter = function(unit)
        if unit.params.open_at then unit:return_fire() end
        unit:take_cover { facing = drills.threat(unit) }
      end,
      on = {
        done = { to = "watch", why = "it is in position", act = settle },
        failed = { to = "watch", why = "it makes the best of where it is", act = settle },
      },
    },
    watch = {
      on = { fired_on = "fight" },
      when = {
        WORN_DOWN,
        { to = "fight", why = "the enemy is in range",
          test = function(unit) return unit:enemies(unit.params.open_at or unit:weapon_range()) > 0 end },
      },
    },
    fight = {
      enter = function(unit) unit:fire_at_will() end,
      on = { broken = { to = "withdraw", test = may_fall_back } },
      when = {
        WORN_DOWN,
        { to = "watch", why = "the enemy is gone",
          test = function(unit) return unit:enemies() == 0 and not unit:under_fire "1m" end,
          act = function(unit) if unit.params.open_at then unit:return_fire() end end },
        { why = "the enemy is on its flank",
          test = function(unit) return unit:time() >= (unit.mem.next_turn or 0) end,
          act = function(unit)
            local enemy = outflanked_by(unit)
            unit.mem.next_turn = unit:time() + 15
            if not enemy then return end
            unit:stop()
            unit:face(enemy)
          end },
        -- A squad leaves that to its commander.
        drills.call_for_fire(function(unit) return not drills.afoot(unit) or not unit:commander() end),
      },
    },
    withdraw = {
      enter = function(unit)
        unit.mem.fell_back = true
        unit:signal "falling_back"
      end,
      doctrine = "withdraw",
      params = function(unit) return { to = unit.params.fallback, facing = unit.params.facing } end,
      on = { done = "plan", failed = { to = "plan", why = "it cannot get away" } },
    },
    command = {
      enter = lead,
      on = {
        set = function(unit, event)
          if not event.from or event.from:commander() ~= unit then return end
          unit.mem.unset = unit.mem.unset - 1
          if unit.mem.unset == 0 then unit:signal "set" end
        end,
      },
      when = { WORN_DOWN, drills.call_for_fire(drills.afoot), drills.keep_up() },
    },
  },
  reactions = {
    shelled = drills.shelled { during = { "watch", "fight" } },
    air_attack = drills.air_attack { during = { "watch", "fight" } },
    resupply = drills.resupply { during = { "watch", "fight" } },
  },
}
