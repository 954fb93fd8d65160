-- Breaks contact behind smoke, gets out of sight, hurries back, and takes up positions there.
--
-- A commander in contact leaves a rear guard, which follows once the others are set.

local REVERSE = 50 -- metres that vehicles back off before they turn round

---@param unit OwnUnit
local function in_contact(unit)
  return unit:under_fire "30s" or unit:firing()
end

--- Where the enemy will come from, as seen from the new position.
---@param unit OwnUnit
---@return Place
local function threat(unit)
  return unit.params.facing or unit:enemy_center { domain = "land" } or unit:position():away_from(unit.params.to, 500)
end

--- A place on its way that the nearest enemy cannot see, or nil.
---@param unit OwnUnit
---@return Place?
local function dead_ground(unit)
  local enemy, reach = unit:nearest_enemy { domain = "land" }, drills.scaled(unit, 250)
  if not enemy or unit:distance_to(unit.params.to) < 3 * reach then return nil end
  local place = unit:find_position { threat = enemy, near = unit:position():toward(unit.params.to, reach), radius = reach, stance = "hidden" }
  return place and unit:can_reach(place) and place or nil
end

---@param unit OwnUnit
---@param sub Unit
local function send_back(unit, sub)
  sub:order("withdraw", { to = unit.mem.places[sub], facing = unit.mem.threat }, "to withdraw")
end

---@param unit OwnUnit
local function lead(unit)
  local to, parts, mem = unit.params.to, drills.organize(unit), unit.mem
  mem.threat, mem.line = threat(unit), parts.line
  mem.places = drills.abreast(unit, parts.line, to, mem.threat)
  local others = drills.those(drills.elements(unit), function(sub) return not mem.places[sub] and sub:domain() == unit:domain() end)
  local rear = drills.reachable(unit, to:away_from(mem.threat, drills.scaled(unit, 600)), to)
  for sub, place in pairs(drills.abreast(unit, others, rear, mem.threat)) do mem.places[sub] = place end

  if #parts.line >= 2 and (in_contact(unit) or unit:enemies { within = drills.scaled(unit, 4000), domain = "land" } > 0) then
    table.sort(mem.line, function(a, b) return a:armed() > b:armed() end)
    mem.guard = table.remove(mem.line, 1)
    mem.guard:order("defend", { facing = mem.threat }, "to cover the withdrawal")
  end
  for sub in pairs(mem.places) do
    if sub ~= mem.guard then send_back(unit, sub) end
  end
  if unit:members() > 0 then unit:move_to(rear) end
end

return doctrine {
  params = {
    to     = param.point "where to go" :goal(),
    facing = param.point "where the enemy is; by default, where it knows of any" :optional(),
  },
  initial = "plan",
  states = {
    plan = drills.plan "mount",
    mount = drills.mount "disengage",
    disengage = {
      enter = function(unit)
        unit.mem.threat, unit.mem.hurry = threat(unit), in_contact(unit)
        if not unit.mem.hurry or unit:domain() ~= "land" then return end
        unit.mem.next_smoke = unit:time() + 20
        unit:smoke { facing = unit:nearest_enemy { domain = "land" } or unit.mem.threat }
        if not drills.afoot(unit) then unit:move_to(unit:position():away_from(unit.mem.threat, REVERSE), { reverse = true }) end
      end,
      decide = { { to = "retire", why = "nobody is firing", score = function(unit) return not unit.mem.hurry and 1 end } },
      on = { done = "retire", failed = "retire" },
      after = { "8s", to = "retire" },
    },
    retire = {
      enter = function(unit)
        if not unit.mem.hurry and unit:distance_to(unit.params.to) < drills.scaled(unit, 200) then
          return unit:take_cover { facing = unit.mem.threat } -- which keeps a prepared position
        end
        local speed = unit.mem.hurry and unit:domain() == "land" and drills.FLAT_OUT or nil
        local shelter = speed and dead_ground(unit)
        if shelter then unit:move_to(shelter, { speed = speed }) end
        unit:occupy(unit.params.to, { facing = unit.mem.threat, speed = speed })
      end,
      on = { done = { to = "finish", why = "it is in its new position" }, failed = "fail" },
    },

    command = {
      enter = lead,
      when = {
        { to = "last_out", why = "the main body is set", test = function(unit) return drills.reported(unit.mem.line) end },
        { to = "last_out", why = "the rear guard is being overrun",
          test = function(unit)
            local guard = unit.mem.guard
            return guard and unit:enemies_in(guard:position():circle(drills.scaled(guard, 600))) > 0 and unit:time_in_state() > 45
          end },
      },
      after = { "10m", to = "last_out", why = "the rear guard can stay no longer" },
    },
    last_out = drills.command(function(unit)
      local guard, all = unit.mem.guard, { unpack(unit.mem.line) }
      if guard then
        send_back(unit, guard)
        table.insert(all, guard)
      end
      return all
    end),
  },
  reactions = {
    screen = {
      during = "retire", why = "it is under fire again",
      test = function(unit) return unit:under_fire "2s" and not drills.afoot(unit) and unit:time() >= (unit.mem.next_smoke or 0) end,
      enter = function(unit)
        unit.mem.next_smoke = unit:time() + 45
        unit:smoke()
      end,
    },
  },
}
