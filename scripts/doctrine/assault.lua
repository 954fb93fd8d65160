-- Closes with an objective, goes over it in line, clears it and takes up positions there.
--
-- Carriers put their squads down short of a defended objective. A unit whose morale breaks pulls back, and fails.

local ASSAULT_RANGE = 700  -- metres from the objective at which it forms line
local DISMOUNT_RANGE = 250 -- and at which squads get out
local WALK = 2.5           -- metres a second, of carriers beside their squads

---@param unit OwnUnit
---@return Place
local function ground(unit)
  return unit.params.objective:circle(drills.scaled(unit, 500))
end

---@param unit OwnUnit
local function defended(unit)
  return unit:enemies { area = ground(unit), domain = unit:domain() } > 0
end

--- Where a counterattack would come from.
---@param unit OwnUnit
---@return Place
local function beyond(unit)
  return unit:enemy_center { domain = "land" } or unit.params.objective:away_from(unit.mem.start, drills.scaled(unit, 1000))
end

---@param unit OwnUnit
---@return Unit[]
local function lead(unit)
  local params, parts = unit.params, drills.organize(unit)
  local from = params.via and params.via:points()[#params.via] or unit:position()
  local width = drills.frontage(parts.line) / 2 -- they converge on the objective
  local goals = drills.abreast(unit, parts.line, params.objective, params.objective:away_from(from, 1000), width)
  for _, sub in ipairs(parts.line) do
    sub:order("assault", { objective = goals[sub], via = params.via, speed = params.speed }, "to assault")
  end
  drills.support(unit, parts, parts.line, params.objective)
  return parts.line
end

---@type Rule
local BROKEN = { to = "break_off", why = "it can take no more" }

return doctrine {
  params = {
    objective = param.point "what to take" :goal(),
    via       = param.line "the way there; by default, it finds its own" :optional() :goal(),
    speed     = param.speed "how fast; by default, its cruising speed" :optional(),
  },
  needs = "weapons",
  initial = "plan",
  states = {
    plan = drills.plan "approach",
    command = drills.command(lead, true),
    approach = {
      enter = function(unit)
        unit.mem.start = unit:position()
        unit:fire_at_will()
      end,
      doctrine = "advance",
      params = function(unit)
        local objective, route = unit.params.objective, unit.params.via and unit.params.via:points() or {}
        local line_of_departure = objective:toward(route[#route] or unit, drills.scaled(unit, ASSAULT_RANGE))
        table.insert(route, drills.reachable(unit, line_of_departure, objective))
        return { to = route, speed = unit.params.speed }
      end,
      on = { done = "assault", failed = "fail", broken = BROKEN },
    },
    assault = {
      enter = function(unit) unit:move_to(unit.params.objective, { formation = "line", speed = unit.params.speed }) end,
      on = { done = "clear", failed = "fail", broken = BROKEN },
      when = {
        { to = "dismount", why = "the objective is defended",
          test = function(unit)
            return unit:distance_to(unit.params.objective) < DISMOUNT_RANGE and #unit:passengers() > 0 and defended(unit)
          end },
      },
    },
    dismount = {
      enter = function(unit) unit:dismount() end,
      on = { done = "fight_through", failed = "fight_through" },
    },
    fight_through = {
      enter = function(unit)
        local objective = unit.params.objective
        for squad, goal in pairs(drills.abreast(unit, drills.squads(unit), objective, objective:away_from(unit, 100))) do
          squad:order("assault", { objective = goal }, "to clear the objective")
        end
        unit:move_to(objective, { formation = "line", speed = WALK })
      end,
      on = { done = "clear", failed = "clear", broken = BROKEN },
    },
    clear = {
      enter = function(unit) unit:engage(ground(unit)) end,
      on = { failed = { to = "fail", why = "it cannot clear the objective" }, broken = BROKEN },
      decide = { { to = "consolidate", why = "no enemy is left there", score = function(unit) return not defended(unit) and 1 end } },
      after = { "8m", to = "fail", why = "the enemy still holds the objective" },
    },
    consolidate = {
      enter = function(unit) unit:take_cover { facing = beyond(unit) } end,
      exit = function(unit)
        for _, squad in ipairs(drills.squads(unit)) do
          if squad:carrier() then squad:order("defend", { facing = beyond(unit) }, "to hold the objective") end
        end
      end,
      on = {
        done = { to = "finish", why = "the objective is taken" },
        failed = { to = "finish", why = "the objective is taken" },
      },
    },
    break_off = {
      doctrine = "withdraw",
      params = function(unit)
        local back = unit:position():toward(unit.mem.start, drills.scaled(unit, 1200))
        return { to = drills.reachable(unit, back, unit.mem.start), facing = unit.params.objective }
      end,
      on = { done = { to = "fail", why = "it was driven off" }, failed = { to = "fail", why = "it is pinned down" } },
    },
  },
  reactions = {
    firefight = drills.contact { during = { "assault", "fight_through" } },
  },
}
