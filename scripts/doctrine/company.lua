-- Commands a company through a whole mission: attacks and then holds what it took, defends with a reserve, or delays.
--
-- If an attack fails, it weighs trying again against falling back. It sends the signal "objective_taken" or "repulsed".

---@param unit OwnUnit
---@param mission string
local function told_to(unit, mission)
  return unit.params.mission == mission and 1
end

--- The enemies known on the objective for each of its own weapons.
---@param unit OwnUnit
local function odds(unit)
  return unit:enemies { area = unit.params.objective:center():circle(800), domain = "land" } / math.max(unit:armed(), 1)
end

return doctrine {
  params = {
    mission   = param.choice "what it is to do" :of { "attack", "defend", "delay" } :default "attack",
    objective = param.place "what to take or hold; for a delay, the positions from the front to the rear" :goal(),
    facing    = param.point "where the enemy is expected" :optional(),
    via       = param.line "the assault's way there; by default, it finds its own" :optional() :goal(),
    flank     = param.choice "which way the assault goes round" :of { "best", "left", "right", "none" } :default "best",
    fallback  = param.point "where to go if it is beaten; by default an attacker goes back, and a defender stays" :optional() :goal(),
    break_at  = param.share "the strength at or below which it is beaten" :default "40%",
  },
  needs = "weapons",
  initial = "orders",
  states = {
    orders = {
      enter = function(unit) unit.mem.start = unit:position() end,
      decide = {
        { to = "attack", why = "its mission is to attack", score = function(unit) return told_to(unit, "attack") end },
        { to = "defend", why = "its mission is to defend", score = function(unit) return told_to(unit, "defend") end },
        { to = "delay", why = "its mission is to delay", score = function(unit) return told_to(unit, "delay") end },
      },
    },
    attack = {
      enter = function(unit) unit.mem.attempts = (unit.mem.attempts or 0) + 1 end,
      doctrine = "attack",
      params = function(unit)
        if unit.mem.attempts > 1 then return { objective = unit.params.objective } end
        return { objective = unit.params.objective, via = unit.params.via, flank = unit.params.flank }
      end,
      on = { done = { to = "consolidate", why = "the objective is taken" }, failed = "review" },
      when = {
        { to = "fall_back", why = "its losses are too heavy",
          test = function(unit) return unit:strength() <= unit.params.break_at and odds(unit) >= 1 end },
      },
    },
    review = {
      decide = {
        { to = "attack", why = "it is still much the stronger",
          score = function(unit) return unit.mem.attempts < 2 and unit:strength() > unit.params.break_at and 2 - 2 * odds(unit) end },
        { to = "fall_back", why = "another attack would fail too", score = 1 },
      },
    },
    consolidate = {
      enter = function(unit) unit:signal "objective_taken" end,
      doctrine = "defend",
      params = function(unit)
        local objective = unit.params.objective:center()
        return {
          position = objective, facing = unit.params.facing or objective:away_from(unit.mem.start, drills.scaled(unit, 1500)),
          fallback = unit.params.fallback, break_at = unit.params.break_at * unit:strength(),
        }
      end,
    },
    fall_back = {
      enter = function(unit) unit:signal "repulsed" end,
      doctrine = "withdraw",
      params = function(unit) return { to = unit.params.fallback or unit.mem.start, facing = unit.params.objective } end,
      on = { done = "hold", failed = "hold" },
    },
    hold = {
      doctrine = "defend",
      params = function(unit) return { facing = unit.params.objective } end,
    },
    defend = {
      doctrine = "defend",
      params = function(unit)
        local params = unit.params
        return { position = params.objective, facing = params.facing, fallback = params.fallback, break_at = params.break_at, reserve = true }
      end,
    },
    delay = {
      doctrine = "delay",
      params = function(unit) return { positions = unit.params.objective, facing = unit.params.facing } end,
    },
  },
}
