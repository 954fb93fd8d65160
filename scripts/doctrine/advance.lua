-- Moves to a place ready to fight: mounts up, halts to fire on what it meets, and presses on.
--
-- A commander's line arrives side by side, and the rest follow.

---@param unit OwnUnit
---@return Unit[]
local function lead(unit)
  local params, parts = unit.params, drills.organize(unit)
  local route = params.to:points()
  local goal, before = route[#route], route[#route - 1] or unit:position()
  local places = drills.abreast(unit, parts.line, goal, params.facing or goal:away_from(before, 1000))
  for _, sub in ipairs(parts.line) do
    route[#route] = places[sub]
    sub:order("advance", { to = route, facing = params.facing, stance = params.stance, by = params.by, speed = params.speed }, "to advance")
  end
  drills.support(unit, parts, parts.line)
  return parts.line
end

return doctrine {
  params = {
    to     = param.line "where to go, or the points to go through" :goal(),
    facing = param.point "where the enemy is expected; with this, it takes positions on arriving" :optional(),
    stance = param.choice "what kind of positions" :of { "hull-down", "overwatch", "hidden" } :default "hull-down",
    by     = param.choice "what kind of route" :of { "fastest", "road", "concealed" } :default "fastest",
    speed  = param.speed "how fast; by default, its cruising speed" :optional(),
  },
  initial = "plan",
  states = {
    plan = drills.plan "mount",
    command = drills.command(lead, true),
    mount = drills.mount "move",
    move = {
      enter = function(unit)
        local params = unit.params
        unit:move_to(params.to, { facing = params.facing, by = params.by, speed = params.speed })
        if params.facing then unit:take_cover { facing = params.facing, stance = params.stance } end
      end,
      on = { done = { to = "finish", why = "it has arrived" }, failed = "fail" },
      when = { { to = "fail", why = "it has lost all its vehicles", test = function(unit) return unit:members() == 0 end } },
    },
  },
  reactions = {
    firefight = drills.contact { during = "move" },
    shelled = drills.shelled { during = "move" },
    air_attack = drills.air_attack { during = "move" },
    resupply = drills.resupply { during = "move" },
  },
}
