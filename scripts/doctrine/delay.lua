-- Trades ground for time: fights from each of a series of positions, and leaves before it is overrun. It holds the last.
--
-- A commander splits its line in two teams that leapfrog, and one moves only when the other is set to cover it.

---@class Team
---@field units Unit[]
---@field side number # -1 for the left of each position, 1 for the right
---@field at integer? # the position that it holds, or is going to
---@field engaged number? # the time at which its fight there began

--- Where the enemy comes from: as ordered, or else from beyond the first position.
---@param unit OwnUnit
---@param at integer
---@return Place
local function threat(unit, at)
  local points = unit.params.positions:points()
  if at > 1 then return points[at - 1] end
  return unit.params.facing or points[2] and points[1]:away_from(points[2], drills.scaled(unit, 1500)) or drills.threat(unit)
end

--- Reports whether a team has done what it can from where it is.
---@param unit OwnUnit
---@param team Team
local function pressed(unit, team)
  local center = drills.center(team.units)
  if not center then return true end
  for _, member in ipairs(team.units) do
    if not team.engaged and (member:firing() or member:under_fire()) then team.engaged = unit:time() end
  end
  local close = center:circle(unit.params.leave_at or drills.scaled(unit, 1200))
  return unit:enemies { area = close, domain = "land" } > 0 or team.engaged and unit:time() - team.engaged >= unit.params.fight
end

---@param unit OwnUnit
---@param team Team
---@param at integer
local function send(unit, team, at)
  at = math.min(at, #unit.params.positions)
  team.at, team.engaged = at, nil
  local position, facing = unit.params.positions:points()[at], threat(unit, at)
  local aside = position:offset(position:bearing_to(facing) + 90 * team.side, drills.frontage(team.units) / 2)
  for sub, place in pairs(drills.abreast(unit, team.units, drills.reachable(unit, aside, position), facing)) do
    sub:order("withdraw", { to = place, facing = facing }, "to take position " .. at)
  end
end

--- Puts the teams in the first two positions, and all else behind the last.
---@param unit OwnUnit
local function deploy(unit)
  local parts, points = drills.organize(unit), unit.params.positions:points()
  local first, second = drills.halves(parts.line)
  unit.mem.front, unit.mem.rear = { units = first, side = -1 }, { units = second, side = 1 }
  send(unit, unit.mem.front, 1)
  send(unit, unit.mem.rear, 2)

  local last, facing = points[#points], threat(unit, #points)
  local behind = drills.reachable(unit, last:away_from(facing, drills.scaled(unit, 600)), last)
  local others = drills.those(drills.elements(unit), function(sub) return sub:progress() ~= "working" and sub:domain() == "land" end)
  for sub, place in pairs(drills.abreast(unit, others, behind, facing)) do
    sub:order("advance", { to = place }, "to keep out of the way")
  end
  if unit:members() > 0 then unit:move_to(behind) end
end

---@param unit OwnUnit
local function swap(unit)
  unit.mem.front, unit.mem.rear, unit.mem.half_done = unit.mem.rear, unit.mem.front, nil
end

---@type Rule
local NOWHERE_LEFT = {
  to = "stand", why = "it has reached its last position",
  test = function(unit) return unit.mem.front.at == #unit.params.positions and drills.reported(unit.mem.front.units) end,
}

return doctrine {
  params = {
    positions = param.line "the positions, from the front to the rear" :goal(),
    facing    = param.point "where the enemy is expected; by default, beyond the first position" :optional(),
    leave_at  = param.distance "how near the enemy may come; by default 1200 m, or 300 m on foot" :optional(),
    fight     = param.duration "the longest that it fights from one position" :default "75s",
  },
  needs = "weapons",
  initial = "plan",
  states = {
    plan = {
      enter = function(unit) unit:fire_at_will() end,
      decide = {
        { to = "deploy", why = "it has two teams to cover each other", score = function(unit) return #drills.organize(unit).line >= 2 and 2 end },
        { to = "move", why = "it delays as one", score = 1, act = function(unit) unit.mem.front = { units = { unit }, at = 1 } end },
      },
    },

    -- As one.
    move = {
      doctrine = "withdraw",
      params = function(unit)
        local at = unit.mem.front.at
        return { to = unit.params.positions:points()[at], facing = threat(unit, at) }
      end,
      on = { done = "fight", failed = { to = "stand", why = "it cannot get away" } },
    },
    fight = {
      when = {
        NOWHERE_LEFT,
        { to = "move", why = "it has held as long as it should",
          test = function(unit) return pressed(unit, unit.mem.front) end,
          act = function(unit) unit.mem.front = { units = { unit }, at = unit.mem.front.at + 1 } end },
        drills.call_for_fire(),
      },
    },

    -- In two teams.
    deploy = {
      enter = deploy,
      when = { { to = "cover", why = "the rear team is set", test = function(unit) return drills.reported(unit.mem.rear.units) end } },
      after = { "30m", to = "cover", why = "it has heard nothing from the rear team" },
    },
    cover = {
      when = {
        NOWHERE_LEFT,
        { to = "bound", why = "the front team is pressed, and the other is set",
          test = function(unit) return unit.mem.front.at < #unit.params.positions and pressed(unit, unit.mem.front) end },
        drills.call_for_fire(),
      },
    },
    bound = {
      enter = function(unit) send(unit, unit.mem.front, unit.mem.rear.at + 1) end,
      when = {
        { to = "cover", why = "the team that moved is set", act = swap,
          test = function(unit) return drills.waited_for(unit, unit.mem.front.units) end },
        drills.call_for_fire(),
      },
      after = { "30m", to = "cover", why = "it has heard nothing from the team that moved", act = swap },
    },

    stand = {
      doctrine = "defend",
      params = function(unit) return { facing = threat(unit, unit.mem.front.at) } end,
    },
  },
  reactions = {
    shelled = drills.shelled { during = "fight" },
  },
}
