-- Moves towards a likely enemy in bounds: one team watches from cover while the other passes it.
--
-- A unit with no subordinates to spare halts to look after each bound.

---@class BoundingTeam
---@field units Unit[]
---@field side number # -1 for the left of the route, 1 for the right
---@field along number # metres along the route that it has been sent

--- Moves the goal on by a bound, and returns it with what to face from there.
---@param unit OwnUnit
---@return Place, Place
local function next_bound(unit)
  local route, bound = unit.mem.route, unit.params.bound or drills.scaled(unit, 600)
  local left = route:length() - unit.mem.along
  unit.mem.along = left < 1.2 * bound and route:length() or math.min(unit.mem.along + math.max(bound, 20), route:length())
  local goal = route:along(unit.mem.along)
  local ahead = goal:away_from(route:along(math.max(unit.mem.along - 20, 0)), drills.scaled(unit, 1200))
  return drills.reachable(unit, goal, route:along(unit.mem.along + bound)), unit:nearest_enemy { domain = "land" } or ahead
end

---@param unit OwnUnit
local function bound(unit)
  local team = unit.mem.moving
  local goal, facing = next_bound(unit)
  team.along = unit.mem.along
  local aside = goal:offset(goal:bearing_to(facing) + 90 * team.side, drills.frontage(team.units) / 2)
  for sub, place in pairs(drills.abreast(unit, team.units, drills.reachable(unit, aside, goal), facing)) do
    sub:order("advance", { to = place, facing = facing, speed = unit.params.speed }, "to make its bound")
  end
end

---@param unit OwnUnit
local function change_over(unit)
  local mem = unit.mem
  mem.failures = drills.succeeded(mem.moving.units) and 0 or mem.failures + 1
  mem.moving, mem.watching = mem.watching, mem.moving
end

---@param unit OwnUnit
local function quiet(unit)
  return unit:time_in_state() >= unit.params.pause and unit:enemies { within = unit:weapon_range(), domain = "land", age = 15 } == 0
end

---@param unit OwnUnit
local function longest_watch(unit)
  return unit.params.pause + 120
end

return doctrine {
  params = {
    to    = param.line "where to go, or the points to go through" :goal(),
    bound = param.distance "how far the front moves on each time; by default 600 m, or 150 m on foot" :optional(),
    pause = param.duration "how long to watch after each bound" :default "10s",
    speed = param.speed "how fast; by default, its cruising speed" :optional(),
  },
  initial = "plan",
  states = {
    plan = {
      enter = function(unit)
        local parts = drills.organize(unit)
        unit.mem = { route = line { unit, unit.params.to }, along = 0, failures = 0 }
        if #parts.line < 2 then return end
        local first, second = drills.halves(parts.line)
        unit.mem.moving, unit.mem.watching = { units = first, side = -1, along = -1 }, { units = second, side = 1, along = -1 }
        drills.support(unit, parts, parts.line)
      end,
      decide = {
        { to = "bound", why = "it has two teams to cover each other", score = function(unit) return unit.mem.moving and 2 end },
        { to = "move", why = "it moves as one", score = 1 },
      },
    },

    -- As one.
    move = {
      doctrine = "advance",
      params = function(unit)
        local goal, facing = next_bound(unit)
        return { to = goal, facing = facing, speed = unit.params.speed }
      end,
      on = {
        done = {
          { to = "finish", why = "it has arrived", test = function(unit) return unit.mem.along >= unit.mem.route:length() end },
          { to = "look" },
        },
        failed = "fail",
      },
    },
    look = {
      when = { { to = "move", why = "it sees no enemy", test = quiet } },
      after = { longest_watch, to = "move", why = "it must press on" },
    },

    -- In two teams.
    bound = {
      enter = bound,
      when = {
        { to = "overwatch", why = "the team that moved is set", act = change_over,
          test = function(unit) return drills.reported(unit.mem.moving.units) end },
        drills.keep_up(),
      },
      after = { "20m", to = "overwatch", why = "it has heard nothing from the team that moved", act = change_over },
    },
    overwatch = {
      when = {
        { to = "fail", why = "neither team can go on", test = function(unit) return unit.mem.failures >= 2 end },
        { to = "finish", why = "both teams have arrived", test = function(unit) return unit.mem.moving.along >= unit.mem.route:length() end },
        { to = "bound", why = "no enemy is in range", test = quiet },
        drills.call_for_fire(),
      },
      after = { longest_watch, to = "bound", why = "it must press on" },
    },
  },
}
