-- Commands a battalion or a brigade: sends its scouts out first, and then fights its companies as a company fights its platoons.
--
-- In an attack the main body closes up while the scouts look, and its guns shell what they find. In a defence they screen the front.

local ASSEMBLY = 4500 -- metres from the objective at which the main body waits for the scouts

---@param unit OwnUnit
---@return Place
local function front(unit)
  local params = unit.params
  if params.mission == "attack" then return params.objective:center() end
  local position = params.objective.kind == "line" and params.objective:points()[1] or params.objective:center()
  local ahead = params.facing and position:bearing_to(params.facing) or unit:heading()
  return position:offset(ahead, drills.scaled(unit, 3500))
end

---@param unit OwnUnit
local function send_scouts(unit)
  unit.mem.scouts = drills.organize(unit).scouts
  for _, sub in ipairs(unit.mem.scouts) do
    sub:order("reconnoitre", { target = front(unit) }, unit.params.mission == "attack" and "to find the enemy" or "to screen the front")
  end
end

return doctrine {
  params = {
    mission   = param.choice "what it is to do" :of { "attack", "defend", "delay" } :default "attack",
    objective = param.place "what to take or hold; for a delay, the positions from the front to the rear" :goal(),
    facing    = param.point "where the enemy is expected" :optional(),
    flank     = param.choice "which way the assault goes round" :of { "best", "left", "right", "none" } :default "best",
    fallback  = param.point "where to go if it is beaten; by default an attacker goes back, and a defender stays" :optional() :goal(),
    break_at  = param.share "the strength at or below which it is beaten" :default "40%",
    scouting  = param.duration "the longest that an attack waits for its scouts" :default "8m",
  },
  needs = "weapons",
  initial = "orders",
  states = {
    orders = {
      enter = send_scouts,
      decide = {
        { to = "reconnoitre", why = "it will not attack blind",
          score = function(unit) return unit.params.mission == "attack" and #unit.mem.scouts > 0 and 2 end },
        { to = "fight", why = "it has nothing to wait for", score = 1 },
      },
    },
    reconnoitre = {
      enter = function(unit)
        local objective, parts, gap = front(unit), drills.organize(unit), drills.scaled(unit, ASSEMBLY)
        drills.support(unit, parts, parts.line, objective)
        if unit:distance_to(objective) < 1.2 * gap then return end
        local assembly = drills.reachable(unit, objective:toward(unit, gap), unit:position())
        for sub, place in pairs(drills.abreast(unit, parts.line, assembly, objective)) do
          sub:order("advance", { to = place }, "to close up behind the scouts")
        end
      end,
      when = {
        { to = "fight", why = "the scouts have found the enemy", test = function(unit) return unit:heard "enemy_found" end },
        { to = "fight", why = "the scouts are watching the objective", test = function(unit) return unit:heard "watching" end },
        { to = "fight", why = "the scouts can do no more", test = function(unit) return drills.reported(unit.mem.scouts) end },
      },
      after = { "scouting", to = "fight", why = "it can wait no longer for the scouts" },
    },
    fight = {
      doctrine = "company",
      params = function(unit)
        local params = unit.params
        return {
          mission = params.mission, objective = params.objective, facing = params.facing, flank = params.flank,
          fallback = params.fallback, break_at = params.break_at,
        }
      end,
    },
  },
}
