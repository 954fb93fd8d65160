-- Takes an objective. One subordinate fixes the enemy by fire while the rest go round a flank and assault.
--
-- All first move to covered places, and then go in together. A unit with no subordinates to spare just assaults.

local FLANK = 80      -- degrees round the objective, between the support and the assault
local NEAREST = 700   -- metres from the objective, of a covered place to form up in
local FARTHEST = 3200 -- and of one in the open, which is out of range of tanks
local TURNS = { left = 1, right = -1, none = 0 } -- clockwise about the objective is to the attacker's left

--- The nearest place on a bearing from the objective that it cannot see, or else one that is well off; nil if there is no way there.
---@param unit OwnUnit
---@param bearing number
---@param nearest number # metres
---@return Place? place
---@return boolean hidden
local function covered_place(unit, bearing, nearest)
  local objective, step, found = unit.params.objective, drills.scaled(unit, 200), nil
  local lookouts = { objective, objective:offset(bearing, step) }
  local farthest = math.min(drills.scaled(unit, FARTHEST), math.max(unit:distance_to(objective), nearest))
  for distance = math.min(nearest, farthest), farthest, step do
    local place = objective:offset(bearing, distance)
    local easy = not found or drills.afoot(unit) or terrain.surface(place) ~= "wood"
    if easy and unit:can_reach(place) then
      found = place
      if not terrain.sight(lookouts[1], place, 4, 6) and not terrain.sight(lookouts[2], place, 4, 6) then return place, true end
    end
  end
  return found, false
end

--- The way round one side to where the assault forms up, or nil.
---@param unit OwnUnit
---@param side string
---@return Place[]?
local function way_round(unit, side)
  local front, turn = unit.params.objective:bearing_to(unit), TURNS[side] * FLANK
  local nearest = math.max(drills.scaled(unit, NEAREST), unit.mem.frontage / 2)
  local start = covered_place(unit, front + turn, nearest)
  -- Where there is cover its route will use that. Over open ground it must swing wide.
  local corner, hidden = covered_place(unit, front + turn / 2, nearest)
  return start and (turn ~= 0 and corner and not hidden and { corner, start } or { start })
end

--- Scores the ways that it is allowed by how hidden and how short they are, and returns the best.
---@param unit OwnUnit
---@return Place[]?
local function choose_way(unit)
  local objective, wanted, ways, rules = unit.params.objective, unit.params.flank, {}, {}
  for _, side in ipairs { "left", "right", "none" } do
    ways[side] = (side == wanted or side == "none" or wanted == "best") and way_round(unit, side) or nil
    local score, why = false, "that flank is the best hidden of those open to it"
    if ways[side] and side == "none" then
      score, why = 0.1, wanted == "none" and "it was told to go straight in" or "no flank is open to it"
    elseif ways[side] then
      local path = line { unit, unpack(ways[side]) }
      local in_the_way = unit:enemies { area = ways[side][#ways[side]]:circle(drills.scaled(unit, 600)), domain = "land" }
      score = 1 + (2 - terrain.coverage(objective, path)) / (1 + path:length() / 10000) / (1 + in_the_way)
    end
    table.insert(rules, { choose = side, score = score, why = why })
  end
  return ways[unit:decide(rules) or "none"]
end

--- Takes the best unit to support by fire out of a list: tanks, then the longest reach, then the farthest from the flank.
---@param units Unit[]
---@param flank Place
---@return Unit
local function take_support(units, flank)
  local function worth(sub) return (sub:role() == "tank" and 1e6 or 0) + 10 * sub:weapon_range() + sub:distance_to(flank) / 100 end
  table.sort(units, function(a, b) return worth(a) > worth(b) end)
  return table.remove(units, 1)
end

---@param unit OwnUnit
local function deploy(unit)
  local params, parts, mem = unit.params, drills.organize(unit), unit.mem
  local objective = params.objective
  local way = params.via and params.via:points() or choose_way(unit) or { unit:position() }
  local start = way[#way]
  mem.assault = parts.line
  mem.support = take_support(mem.assault, start)
  mem.position = drills.firing_position(unit, mem.support, objective)

  local function send(sub, route, why)
    sub:order("advance", { to = route, facing = objective, stance = "hidden", by = "concealed", speed = params.speed }, why)
  end
  local behind = covered_place(unit, objective:bearing_to(mem.position), objective:distance_to(mem.position) + drills.scaled(unit, 200))
  send(mem.support, behind or mem.support:position(), "to wait behind its firing position")
  -- A way that it was given is kept to. On one of its own choosing, each has a lane.
  local lanes = not params.via and #way > 1 and drills.abreast(unit, mem.assault, way[1], start) or {}
  for sub, place in pairs(drills.abreast(unit, mem.assault, start, objective)) do
    way[1] = lanes[sub] or way[1]
    way[#way] = place
    send(sub, way, "to form up for the assault")
  end
  drills.support(unit, parts, { mem.support }, objective)
end

--- Reports whether the support will be firing before the assault comes under fire, if that starts now.
---@param unit OwnUnit
local function covered(unit)
  local support, assault = unit.mem.support, drills.center(unit.mem.assault)
  return not assault or support:alive() == 0 or support:firing() or unit:heard "set"
    or support:distance_to(unit.mem.position) < assault:distance_to(unit.params.objective) - drills.scaled(unit, 1500)
end

---@param unit OwnUnit
local function assault(unit)
  local objective, units = unit.params.objective, unit.mem.assault
  local beyond = objective:away_from(drills.center(units) or unit, 1000)
  for sub, goal in pairs(drills.abreast(unit, units, objective, beyond, drills.frontage(units) / 2)) do
    sub:order("assault", { objective = goal, speed = unit.params.speed }, "to assault")
  end
  unit.mem.blocked, unit.mem.half_done = nil, nil
end

--- Shells the objective, and sends in any helicopters.
---@param unit OwnUnit
local function prepare(unit)
  local objective, parts = unit.params.objective, drills.organize(unit)
  local target = unit:enemy_center { area = objective:circle(500), domain = "land" } or objective
  if #parts.guns > 0 and drills.clear_of_friends(unit, target) then unit:call_for_fire(target, { rounds = 6, guns = unit, radius = 150 }) end
  for _, sub in ipairs(parts.helicopters) do sub:order("helicopter-attack", { objective = objective }, "to strike the objective") end
end

---@param unit OwnUnit
local function bring_up_support(unit)
  local objective, support = unit.params.objective, unit.mem.support
  if support:progress() == "working" then
    local near = drills.reachable(unit, objective:toward(support, drills.frontage { support }), objective)
    support:order("advance", { to = near, facing = objective:away_from(support, 1000) }, "to join the rest on the objective")
  end
end

return doctrine {
  params = {
    objective = param.point "what to take" :goal(),
    via       = param.line "the assault's way there; by default, it finds its own" :optional() :goal(),
    speed     = param.speed "how fast; by default, its cruising speed" :optional(),
    flank     = param.choice "which way the assault goes round" :of { "best", "left", "right", "none" } :default "best",
  },
  needs = "weapons",
  initial = "plan",
  states = {
    plan = {
      enter = function(unit) unit.mem.frontage = drills.frontage(drills.organize(unit).line) end,
      decide = {
        { to = "deploy", why = "it has enough subordinates for fire and manoeuvre",
          score = function(unit) return #drills.organize(unit).line >= 2 and 2 end },
        { to = "alone", why = "it attacks as one", score = 1 },
      },
    },
    alone = {
      doctrine = "assault",
      params = function(unit)
        local params = unit.params
        local round = params.flank == "left" or params.flank == "right"
        return { objective = params.objective, via = params.via or round and choose_way(unit) or nil, speed = params.speed }
      end,
      on = { done = "finish", failed = "fail" },
    },
    deploy = {
      enter = deploy,
      when = {
        { to = "fix", why = "the assault has formed up", test = function(unit) return drills.waited_for(unit, unit.mem.assault) end },
        { to = "fix", why = "the assault is in a fight close to the objective",
          test = function(unit)
            for _, sub in ipairs(unit.mem.assault) do
              if sub:under_fire() and sub:distance_to(unit.params.objective) < drills.scaled(unit, 1200) then return true end
            end
          end },
        drills.call_for_fire(),
        drills.keep_up(),
      },
      after = { function(unit) return 600 + unit:distance_to(unit.params.objective) / drills.scaled(unit, 3) end,
                to = "fix", why = "it can wait no longer for stragglers" },
    },
    fix = {
      enter = function(unit)
        unit:forget "set"
        unit.mem.support:order("support-by-fire", { objective = unit.params.objective, position = unit.mem.position }, "to fix the enemy")
        prepare(unit)
      end,
      when = { { to = "assault", why = "the support is ready to cover it", test = covered } },
      after = { "5m", to = "assault", why = "it can wait no longer for the support" },
    },
    assault = {
      enter = assault,
      on = {
        sub_failed = function(unit, event) unit.mem.blocked = unit.mem.blocked or event.reason:find("no route", 1, true) end,
      },
      when = {
        { to = "finish", why = "the objective is taken", act = bring_up_support,
          test = function(unit) return drills.succeeded(unit.mem.assault) end },
        { to = "review", why = "the assault has stalled", test = function(unit) return drills.reported(unit.mem.assault) end },
        { to = "finish", why = "the objective is taken, though some are still on their way", act = bring_up_support,
          test = function(unit) return drills.waited_for(unit, unit.mem.assault) end },
        drills.keep_up(),
      },
      after = { "40m", to = "review", why = "it has heard nothing of the assault" },
    },
    review = {
      decide = {
        { to = "breach", why = "an obstacle is in the way, and it has engineers",
          score = function(unit) return unit.mem.blocked and not unit.mem.breached and #drills.organize(unit).engineers > 0 and 3 end },
        { to = "second_wave", why = "the support outnumbers what is left of the enemy",
          score = function(unit)
            local support, left = unit.mem.support, unit:enemies { area = unit.params.objective:circle(600), domain = "land" }
            return support:progress() == "working" and unit.mem.assault[1] ~= support and math.min(support:armed() / (left + 0.5), 2)
          end },
        { to = "fail", why = "the assault has failed", score = 1 },
      },
    },
    breach = {
      enter = function(unit)
        unit.mem.breached = drills.organize(unit).engineers[1]
        unit.mem.breached:order("breach", { to = unit.params.objective }, "to open a lane for the assault")
      end,
      when = { { to = "assault", why = "the engineers have reported", test = function(unit) return drills.reported { unit.mem.breached } end } },
      after = { "30m", to = "fail", why = "the engineers have not opened a lane" },
    },
    second_wave = {
      enter = function(unit) unit.mem.assault = { unit.mem.support } end,
      decide = { { to = "assault", why = "the support goes in itself", score = 1 } },
    },
  },
}
