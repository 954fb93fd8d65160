-- Drives a route in column by road. If it is fired on, it drives on out of the danger at full speed, or turns back.
--
-- A commander's elements keep their order of march. Those that can fight halt to do so while the rest get clear.

local DASH = "90s" -- how long it keeps up full speed after it was last fired on

--- The points that are still ahead of it. A unit that starts beside the route, but not at its start, joins it there.
---@param unit OwnUnit
---@return Place[]
local function remaining(unit)
  local points = unit.params.route:points()
  for i = unit.mem.next or 2, #points do
    if line { points[i - 1], points[i] }:distance_to(unit) < 150 then
      unit.mem.next = i
      break
    end
  end
  return { unpack(points, unit.mem.next or 1) }
end

--- Notes each point as it is passed.
---@type Rule
local PASSING = {
  test = function(unit)
    local next = unit.mem.next or 1
    local reach = 100 + unit:members() * unit.params.spacing / 2
    return next < #unit.params.route and unit:distance_to(unit.params.route:points()[next]) < reach
  end,
  act = function(unit) unit.mem.next = (unit.mem.next or 1) + 1 end,
}

--- The metres of road that a unit takes up, with those below it.
---@param member Unit
---@param spacing number
---@return number
local function length(member, spacing)
  local metres = member:members() > 0 and (member:members() + 1) * spacing or 0
  for _, sub in ipairs(drills.elements(member)) do metres = metres + length(sub, spacing) end
  return metres
end

---@type Rule
local CLOSED_UP = {
  to = "finish", why = "it has closed up on those ahead",
  test = function(unit)
    local params = unit.params
    if params.short == 0 then return false end
    local rest = line { unit, unpack(params.route:points(), unit.mem.next or 1) }
    return rest:length() <= params.short + unit:members() * params.spacing / 2
  end,
}

--- Sends the elements off in their order of march, each to halt behind the one before.
---@param unit OwnUnit
---@return Unit[]
local function lead(unit)
  local params, elements = unit.params, drills.elements(unit)
  local ahead = params.route:along(unit:distance_to(params.route:points()[1]) < 2000 and 3000 or 0)
  table.sort(elements, function(a, b) return a:distance_to(ahead) < b:distance_to(ahead) end)
  local short = params.short
  for _, sub in ipairs(elements) do
    sub:order("convoy", {
      route = params.route, speed = params.speed, spacing = params.spacing, fallback = params.fallback,
      escort = sub:armed() > 0, short = short,
    }, "to take its place in the column")
    short = short + length(sub, params.spacing)
  end
  return elements
end

---@param unit OwnUnit
---@return Contact?
local function enemy_ahead(unit)
  -- The road bends between its points, so the enemy must be both straight ahead and towards the next.
  local way, road = line { unit, unit:position():toward(remaining(unit)[1], 1500) }, line { unit, drills.ahead(unit) }
  for _, contact in ipairs(unit:contacts { domain = "land", within = 1500 }) do
    if way:distance_to(contact) < 150 and road:distance_to(contact) < 80 then return contact end
  end
end

return doctrine {
  params = {
    route    = param.line "the points to go through" :goal(),
    speed    = param.speed "how fast" :default "35km/h",
    spacing  = param.distance "between vehicles" :default "50m",
    fallback = param.point "where to turn back to if the way is held; by default, where it starts" :optional() :goal(),
    escort   = param.boolean "whether it halts to fight; a commander sets this for those that are armed" :default(false),
    short    = param.distance "how far short of the end it halts; a commander sets this to leave room" :default "0m",
  },
  initial = "plan",
  states = {
    plan = drills.plan "mount",
    command = drills.command(lead),
    mount = drills.mount "march",
    march = {
      enter = function(unit)
        unit.mem.start = unit.mem.start or unit:position()
        unit:set_formation("column", unit.params.spacing)
        unit:move_to(remaining(unit), { by = "road", speed = unit.params.speed })
      end,
      on = {
        done = { to = "finish", why = "it has arrived" }, failed = "fail",
        fired_on = "ambushed", shelled = "ambushed",
      },
      when = { PASSING, CLOSED_UP },
    },
    ambushed = {
      enter = function(unit) unit:signal "ambushed" end,
      decide = {
        { to = "fight", why = "it is an escort", score = function(unit) return unit.params.escort and unit:under_fire() and 3 end },
        { to = "turn_back", why = "the enemy is on the road ahead", score = function(unit) return enemy_ahead(unit) and 2 end },
        { to = "dash", why = "the quickest way out is forward", score = 1 },
      },
    },
    dash = {
      enter = function(unit)
        if unit:armed() > 0 then unit:smoke() end
        unit:move_to(remaining(unit), { by = "road", speed = drills.FLAT_OUT })
      end,
      on = { done = { to = "finish", why = "it has arrived" }, failed = "fail" },
      when = {
        PASSING,
        CLOSED_UP,
        { to = "march", why = "it is clear", test = function(unit) return unit:time_in_state() > 45 and not unit:under_fire(DASH) end },
      },
    },
    fight = {
      enter = function(unit)
        unit:fire_at_will()
        unit:take_cover()
      end,
      when = {
        { to = "march", why = "the fight is over",
          test = function(unit) return unit:time_in_state() > 20 and not unit:firing() and not unit:under_fire "30s" end },
      },
      after = { "3m", to = "dash", why = "the others have had time to get clear" },
    },
    turn_back = {
      enter = function(unit) unit:move_to(unit.params.fallback or unit.mem.start, { by = "road", speed = drills.FLAT_OUT }) end,
      on = { done = { to = "fail", why = "the enemy holds the route" }, failed = "fail" },
    },
  },
  reactions = {
    escort = drills.contact {
      during = "march",
      test = function(unit) return unit.params.escort and unit:firing() and unit:time() >= (unit.mem.press_on_until or 0) end,
    },
    air_attack = drills.air_attack { during = "march" },
  },
}
