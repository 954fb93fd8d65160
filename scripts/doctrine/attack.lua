-- Advances on an objective, fights what it meets, assaults and digs in there.
--
-- A unit with two or more subordinates leaves one to support by fire while the rest go round a flank.

local ASSAULT_RANGE = 700 -- metres from the objective at which the assault starts

--- Fights its own way onto the objective.
local assault = doctrine {
  name = "assault",
  params = {
    objective = param.point "what to take",
    via       = param.line "the way there" :optional(),
    speed     = param.speed "how fast" :optional(),
  },
  initial = "advance",
  states = {
    advance = {
      enter = function(unit)
        local params = unit.params
        unit:fire_at_will()
        if params.via then unit:move_to(params.via, { speed = params.speed, by = "concealed", facing = params.objective }) end
        unit:move_to(params.objective, { speed = params.speed })
      end,
      on = { done = "consolidate", failed = "fail" },
      when = {
        { to = "assault", why = "the objective is near",
          test = function(unit) return unit:distance_to(unit.params.objective) < ASSAULT_RANGE end },
      },
    },
    assault = {
      enter = function(unit) unit:move_to(unit.params.objective, { formation = "line" }) end,
      on = { done = "consolidate", failed = "fail" },
    },
    consolidate = {
      enter = function(unit)
        if #unit:passengers() > 0 then unit:dismount() end
        unit:take_cover()
      end,
      on = {
        done = { to = "finish", why = "the objective is taken" },
        failed = { to = "finish", why = "the objective is taken" },
      },
    },
  },
  reactions = {
    firefight = {
      during = "advance",
      why = "it can hit the enemy from here",
      test = function(unit) return unit:firing() and unit:time() >= (unit.mem.press_on_until or 0) end,
      enter = function(unit) unit:hold() end,
      exit = function(unit) unit.mem.press_on_until = unit:time() + 30 end,
      when = {
        { to = "resume", why = "it has nothing left to fire on",
          test = function(unit) return unit:time_in_state() >= 10 and not unit:firing() end },
      },
      after = { "1m", to = "resume", why = "it must press on" },
    },
  },
}

--- The subordinates that have weapons of their own and are not passengers, the longest reach first.
---@param unit OwnUnit
---@return Unit[]
local function fighters(unit)
  local found = {}
  for _, sub in ipairs(unit:subordinates()) do
    if sub:armed() > 0 and not sub:carrier() then table.insert(found, sub) end
  end
  table.sort(found, function(a, b) return a:weapon_range() > b:weapon_range() end)
  return found
end

--- Picks the flank that the unit can reach and that the objective sees least of.
---@param unit OwnUnit
---@return Place? # where the assault starts
local function choose_flank(unit)
  local objective, here = unit.params.objective, unit:position()
  local rules = {}
  for _, side in ipairs { "left", "right" } do
    local start = objective:flank(here, side, ASSAULT_RANGE):toward(here, ASSAULT_RANGE / 2)
    local allowed = (unit.params.flank == "best" or unit.params.flank == side) and unit:can_reach(start)
    table.insert(rules, {
      choose = side, why = "that flank is the best hidden of those open to it",
      score = allowed and 2 - terrain.coverage(objective, line { here, start }),
    })
  end
  local side = unit:decide(rules)
  return side and objective:flank(here, side, ASSAULT_RANGE):toward(here, ASSAULT_RANGE / 2)
end

return doctrine {
  params = {
    objective = param.point "what to take" :goal(),
    via       = param.line "the way there; by default, it finds its own" :optional() :goal(),
    speed     = param.speed "how fast; by default, its cruising speed" :optional(),
    flank     = param.choice "which way subordinates go round" :of { "best", "left", "right", "none" } :default "best",
  },
  needs = "weapons",
  initial = "plan",
  states = {
    plan = {
      decide = {
        { to = "deploy", why = "it has enough subordinates for fire and manoeuvre",
          score = function(unit) return #fighters(unit) >= 2 and 2 end },
        { to = "alone", why = "it attacks as one", score = 1 },
      },
    },
    alone = {
      doctrine = assault,
      params = function(unit)
        return { objective = unit.params.objective, via = unit.params.via, speed = unit.params.speed }
      end,
      on = { done = "finish", failed = "fail" },
    },
    deploy = {
      enter = function(unit)
        local objective, subs = unit.params.objective, fighters(unit)
        local support = table.remove(subs, 1)
        local range = math.min(0.6 * support:weapon_range(), support:distance_to(objective))
        local near = objective:toward(support:position(), range)
        local position = unit:find_position { threat = objective, near = near, radius = 400 }
        support:order("occupy", { at = position or near, facing = objective }, "to support by fire")

        local via = unit.params.via or choose_flank(unit)
        for i, sub in ipairs(subs) do
          -- Side by side, so that they do not all drive to one spot.
          local aside = 150 * (i - (#subs + 1) / 2)
          local goal = objective:flank(via or unit:position(), aside < 0 and "left" or "right", math.abs(aside))
          sub:order(assault, {
            objective = unit:can_reach(goal) and goal or objective, via = via, speed = unit.params.speed,
          }, "to assault")
        end
        unit.mem.assaulting = subs
      end,
      when = {
        { to = "finish", why = "the objective is taken",
          test = function(unit)
            if not unit:subordinates_done() then return false end
            for _, sub in ipairs(unit.mem.assaulting) do
              if sub:progress() == "done" then return true end
            end
          end },
        { to = "fail", why = "the assault has failed", test = function(unit) return unit:subordinates_done() end },
      },
    },
  },
}
