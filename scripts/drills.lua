-- What the library's doctrines share. Every doctrine has this as the global `drills`.

---@class Drills
local drills = {}

--- A speed that no ground unit reaches, so that it goes as fast as it can.
drills.FLAT_OUT = 30

local SOLDIERS = { ["rifleman"] = true, ["at-soldier"] = true, ["manpads-soldier"] = true }

--- The part that each role plays under a commander. Any other fights in the line if it can, and else follows in the rear.
local PARTS = {
  ["scout"] = "scouts", ["howitzer"] = "guns", ["mortar"] = "guns", ["engineer"] = "engineers",
  ["sam"] = "air_defence", ["shorad"] = "air_defence", ["manpads-soldier"] = "air_defence",
  ["attack-helicopter"] = "helicopters", ["supply"] = "rear", ["truck"] = "rear",
}

local SHORT = 0.25       -- of a full load
local STRAGGLING = 180   -- seconds that vehicles wait for the slower half
local DANGER_CLOSE = 500 -- metres from friends within which no fire is called
local SHELL_DELAY = 60   -- seconds from a call for fire to the first burst

-- Units -----------------------------------------------------------------------------------------------------------------------

--- Reports whether a unit is made of soldiers or, if it is only a commander, whether most of its subordinates are.
---@param unit Unit
---@return boolean
function drills.afoot(unit)
  if unit:members() > 0 then return SOLDIERS[unit:role()] or false end
  local balance = 0
  for _, sub in ipairs(unit:subordinates()) do balance = balance + (SOLDIERS[sub:role() or ""] and 1 or -1) end
  return balance > 0
end

--- Returns a distance that suits vehicles, or the shorter one that suits the unit if it is on foot.
---@param unit Unit
---@param metres number
---@return number
function drills.scaled(unit, metres)
  return drills.afoot(unit) and 0.25 * metres or metres
end

--- Returns the items of a list that pass a test.
---@generic T
---@param list T[]
---@param test fun(item: T): any
---@return T[]
function drills.those(list, test)
  local found = {}
  for _, item in ipairs(list) do
    if test(item) then table.insert(found, item) end
  end
  return found
end

--- Returns the soldiers that belong to a unit's own vehicles, aboard or not.
---@param unit Unit
---@return Unit[]
function drills.squads(unit)
  if unit:members() == 0 or drills.afoot(unit) then return {} end
  return drills.those(unit:subordinates(), drills.afoot)
end

--- Returns the subordinates that move by themselves: all but its squads, and passengers.
---@param unit Unit
---@return Unit[]
function drills.elements(unit)
  local carries = unit:members() > 0 and not drills.afoot(unit)
  return drills.those(unit:subordinates(), function(sub) return not sub:carrier() and not (carries and drills.afoot(sub)) end)
end

---@class Organization
---@field line Unit[] # those that close with the enemy; never empty if there are any elements
---@field scouts Unit[]
---@field guns Unit[]
---@field air_defence Unit[]
---@field helicopters Unit[]
---@field engineers Unit[]
---@field rear Unit[] # headquarters, supplies and whatever cannot fight

--- Sorts a commander's elements by the part that they play. One with the word HQ in its name is a headquarters.
---@param unit Unit
---@return Organization
function drills.organize(unit)
  local parts = { line = {}, scouts = {}, guns = {}, air_defence = {}, helicopters = {}, engineers = {}, rear = {} }
  for _, sub in ipairs(drills.elements(unit)) do
    local name = " " .. sub.name:sub(-30):upper():gsub(".*/", "") .. " "
    local headquarters = name:find(" HQ ", 1, true) or name:find(" HEADQUARTERS ", 1, true)
    table.insert(parts[PARTS[sub:role() or ""] or (headquarters or sub:armed() == 0) and "rear" or "line"], sub)
  end
  for _, part in ipairs { "scouts", "helicopters", "engineers", "air_defence", "guns", "rear" } do
    if #parts.line == 0 then parts.line, parts[part] = parts[part], {} end
  end
  return parts
end

--- Returns the middle of those units that are alive, or nil.
---@param units Unit[]
---@return Place?
function drills.center(units)
  local sum, count = point(0, 0), 0
  for _, member in ipairs(units) do
    if member:alive() > 0 then sum, count = sum + member:position(), count + 1 end
  end
  return count > 0 and sum / count or nil
end

--- Returns the metres of front that some units need side by side.
---@param units Unit[]
---@return number
function drills.frontage(units)
  local metres = 0
  for _, member in ipairs(units) do
    local below = drills.organize(member).line
    metres = metres + (#below > 0 and drills.frontage(below) or drills.scaled(member, 300))
  end
  return metres
end

--- Splits units into two teams that can cover each other.
---@param units Unit[]
---@return Unit[], Unit[]
function drills.halves(units)
  local middle = math.ceil(#units / 2)
  return { unpack(units, 1, middle) }, { unpack(units, middle + 1) }
end

--- Reports whether none of these subordinates is still carrying out its order.
---@param units Unit[]
---@return boolean
function drills.reported(units)
  for _, sub in ipairs(units) do
    if sub:progress() == "working" then return false end
  end
  return true
end

--- Reports whether all of these subordinates have reported, and at least one succeeded.
---@param units Unit[]
---@return boolean
function drills.succeeded(units)
  return drills.reported(units) and #drills.those(units, function(sub) return sub:progress() == "done" end) > 0
end

--- Reports whether a commander has waited long enough: all have reported, or half were done a while ago and the rest straggle.
--- It is for a state's `when`, and remembers when that was.
---@param unit OwnUnit
---@param units Unit[]
---@return boolean
function drills.waited_for(unit, units)
  if drills.reported(units) then return true end
  local done = #drills.those(units, function(sub) return sub:progress() == "done" end)
  local working = #drills.those(units, function(sub) return sub:progress() == "working" end)
  unit.mem.half_done = done >= working and (unit.mem.half_done or unit:time()) or nil
  local waited = unit.mem.half_done and math.min(unit:time() - unit.mem.half_done, unit:time_in_state()) or 0
  return waited >= (drills.afoot(unit) and 3 * STRAGGLING or STRAGGLING)
end

-- Ground ----------------------------------------------------------------------------------------------------------------------

--- Returns a point if the unit can get there, or else the first that it can on the way to another.
---@param unit OwnUnit
---@param wanted Place
---@param otherwise Place
---@return Place
function drills.reachable(unit, wanted, otherwise)
  for step = 0, 3 do
    local candidate = wanted:toward(otherwise, wanted:distance_to(otherwise) * step / 4)
    if unit:can_reach(candidate) then return candidate end
  end
  return otherwise
end

--- Places units side by side about a point, square to a threat, in the order in which they stand so that no paths cross.
---@param unit OwnUnit # their commander
---@param units Unit[]
---@param center Place
---@param threat Place
---@param width number? # metres in all; by default, what they need
---@return table<Unit, Place>
function drills.abreast(unit, units, center, threat, width)
  local right = center:bearing_to(threat) + 90
  local far_left = center:offset(right, 100000)
  local sorted = { unpack(units) }
  table.sort(sorted, function(a, b) return a:distance_to(far_left) > b:distance_to(far_left) end)
  local gap, places = (width or drills.frontage(units)) / math.max(#units, 1), {}
  for i, sub in ipairs(sorted) do
    local aside = gap * (i - (#sorted + 1) / 2)
    places[sub] = drills.reachable(unit, center:offset(aside < 0 and right + 180 or right, math.abs(aside)), center)
  end
  return places
end

--- Returns a place that the unit can reach and that has a good view of a target, near a bearing from that and within a range; or nil.
---@param unit OwnUnit
---@param target Place
---@param bearing number
---@param range number
---@return Place?
function drills.vantage(unit, target, bearing, range)
  local around, best, most = target:circle(0.08 * range + 10), nil, -1
  for _, share in ipairs { 1, 0.7, 0.45 } do
    for _, turn in ipairs { 0, -25, 25 } do
      local near = target:offset(bearing + turn, share * range)
      local found = unit:find_position { threat = target, near = near, radius = 0.17 * range, stance = "overwatch" }
      local seen = found and unit:can_reach(found) and terrain.coverage(found, around) or -1
      if seen >= 0.7 then return found end
      if seen > most + 0.15 then best, most = found, seen end
    end
  end
  return best
end

--- Returns the place from which some units should fire on an objective: near enough to pick out what is dug in there.
---@param unit OwnUnit
---@param shooter Unit # the unit itself, or a subordinate
---@param objective Place
---@return Place
function drills.firing_position(unit, shooter, objective)
  local range = math.min(0.7 * shooter:weapon_range(), drills.scaled(shooter, 1400), shooter:distance_to(objective))
  local bearing = objective:bearing_to(shooter)
  return drills.vantage(unit, objective, bearing, range)
    or drills.reachable(unit, objective:offset(bearing, 0.5 * range), shooter:position())
end

--- Returns where the unit expects the enemy: its `facing` parameter, or else its contacts on the ground, or else straight ahead.
---@param unit OwnUnit
---@return Place
function drills.threat(unit)
  return unit.params.facing or unit:enemy_center { domain = "land" } or drills.ahead(unit)
end

--- Returns a point well ahead of a unit.
---@param unit Unit
---@return Place
function drills.ahead(unit)
  return unit:position():offset(unit:heading(), drills.scaled(unit, 1500))
end

-- Fire ------------------------------------------------------------------------------------------------------------------------

--- Reports whether shells at a place would endanger nobody under the same highest commander.
---@param unit Unit
---@param target Place
---@return boolean
function drills.clear_of_friends(unit, target)
  local function clear(friend)
    if friend:members() > 0 and friend:domain() == "land" and friend:distance_to(target) < DANGER_CLOSE then return false end
    for _, sub in ipairs(friend:subordinates()) do
      if not clear(sub) then return false end
    end
    return true
  end
  local top = unit
  while top:commander() do top = top:commander() end
  return clear(top)
end

--- Returns where shells would catch the most of a unit's fresh contacts, allowing for their movement; or nil.
---@param unit OwnUnit
---@param within number? # metres of the unit
---@return Place?
function drills.fire_target(unit, within)
  local contacts = unit:contacts { domain = "land", age = 30, within = within }
  local best, most = nil, 0
  for i = 1, math.min(#contacts, 8) do
    local contact = contacts[i]
    local count = unit:enemies { area = contact.position:circle(150), age = 30 }
    if count > most then best, most = contact, count end
  end
  local target = best and best.position:offset(best.heading, best.speed * SHELL_DELAY)
  return target and unit:can_call_fire(target) and drills.clear_of_friends(unit, target) and target or nil
end

--- Returns a rule for `when` that calls the side's guns down on what the unit knows of, at most every two minutes.
--- The call is a task, so use it in a state that does not leave on `done` or `failed`.
---@param wanted? fun(unit: OwnUnit): any # a further condition
---@return Rule
function drills.call_for_fire(wanted)
  return {
    why = "it has a target for the guns",
    test = function(unit)
      return unit:time() >= (unit.mem.next_call or 0) and not unit:busy() and unit:enemies() > 0 and (not wanted or wanted(unit))
    end,
    act = function(unit)
      local target = drills.fire_target(unit)
      unit.mem.next_call = unit:time() + (target and 120 or 15)
      if target then unit:call_for_fire(target) end
    end,
  }
end

-- Commanding ------------------------------------------------------------------------------------------------------------------

--- Returns a first state that leads to the state "command" if the unit has elements to lead, and otherwise to another.
---@param alone string
---@return State
function drills.plan(alone)
  return {
    decide = {
      { to = "command", why = "it has subordinates to lead", score = function(unit) return #drills.elements(unit) > 0 and 2 end },
      { to = alone, why = "it acts as one", score = 1 },
    },
  }
end

--- Returns a state in which a commander gives orders, and ends its doctrine when those that it waits for have reported.
---@param give fun(unit: OwnUnit): Unit[] # gives the orders, and returns whom to wait for
---@param impatient boolean? # whether it finishes without its stragglers
---@return State
function drills.command(give, impatient)
  return {
    enter = function(unit) unit.mem.awaited = give(unit) end,
    when = {
      { to = "finish", why = "its subordinates are done", test = function(unit) return drills.succeeded(unit.mem.awaited) end },
      { to = "fail", why = "none of its subordinates could do it", test = function(unit) return drills.reported(unit.mem.awaited) end },
      { to = "finish", why = "all but its stragglers are done",
        test = function(unit) return impatient and drills.waited_for(unit, unit.mem.awaited) end },
      drills.keep_up(),
    },
  }
end

--- Returns a state in which a commander passes a doctrine, with its own parameters, to each of its elements.
---@param name string
---@param adjust? fun(unit: OwnUnit, params: table, i: integer, count: integer) # changes the parameters for one element
---@return State
function drills.pass_on(name, adjust)
  return drills.command(function(unit)
    local elements = drills.elements(unit)
    for i, sub in ipairs(elements) do
      local params = {}
      for key, value in pairs(unit.params) do params[key] = value end
      if adjust then adjust(unit, params, i, #elements) end
      sub:order(name, params, "to do its part")
    end
    return elements
  end)
end

--- Returns a rule for `when` by which a commander that has vehicles or soldiers of its own keeps them behind its line.
---@return Rule
function drills.keep_up()
  return {
    why = "it keeps up with its subordinates",
    test = function(unit) return unit:members() > 0 and not unit:busy() and unit:time() >= (unit.mem.next_look or 0) end,
    act = function(unit)
      unit.mem.next_look = unit:time() + 30
      local center, gap = drills.center(drills.organize(unit).line), drills.scaled(unit, 700)
      if center and unit:distance_to(center) > 1.5 * gap then unit:move_to(center:toward(unit, gap)) end
    end,
  }
end

--- Gives those outside the line their usual work: air defence covers the whole, guns support it, and the rest keep behind.
---@param unit OwnUnit
---@param parts Organization
---@param leaders Unit[] # whom to keep behind
---@param target Place? # what the guns must reach; with none they follow too
function drills.support(unit, parts, leaders, target)
  local function follow(units, metres)
    for _, sub in ipairs(units) do
      sub:order("trail", { units = leaders, distance = drills.scaled(sub, sub:armed() > 0 and metres or 2 * metres) }, "to keep behind")
    end
  end
  follow(parts.rear, 800)
  follow(parts.engineers, 800)
  follow(drills.those(parts.scouts, function(sub) return sub:progress() ~= "working" end), 500)
  follow(target and {} or parts.guns, 1500)
  for _, sub in ipairs(target and parts.guns or {}) do
    local reach = 0.7 * sub:weapon_range()
    local position = sub:distance_to(target) > reach and drills.reachable(unit, target:toward(sub, reach), sub:position()) or nil
    sub:order("fire-support", { position = position }, "to support with fire")
  end
  for _, sub in ipairs(parts.air_defence) do
    sub:order("air-defence", { protect = unit }, "to keep aircraft off")
  end
end

-- States and reactions --------------------------------------------------------------------------------------------------------

---@param unit Unit
---@return Unit[]
local function dismounted(unit)
  return drills.those(drills.squads(unit), function(squad) return not squad:carrier() end)
end

--- Returns a state in which carriers wait for their squads to board. Any other unit passes straight through.
--- Under fire they wait less, and those left behind follow on foot.
---@param to string # the next state
---@return State
function drills.mount(to)
  return {
    enter = function(unit)
      for _, squad in ipairs(dismounted(unit)) do squad:order("mount", { unit = unit }, "to move off") end
    end,
    decide = {
      { to = to, why = "it is ready to move", score = function(unit) return drills.reported(dismounted(unit)) and 1 end },
    },
    after = { function(unit) return unit:under_fire() and "1m" or "4m" end, to = to, why = "it can wait no longer" },
  }
end

---@param reaction Reaction
---@param changes Reaction? # such as { during = "watch" }
---@return Reaction
local function adapted(reaction, changes)
  for key, value in pairs(changes or {}) do reaction[key] = value end
  return reaction
end

---@param unit Unit
local function in_the_open(unit)
  local posture = unit:posture()
  return unit:domain() == "land" and posture ~= "dug-in" and posture ~= "hull-down" and not unit:carrier()
end

--- Returns the reaction to contact on the move: halt to shoot straight, turn the armour to the enemy, then press on.
---@param changes Reaction?
---@return Reaction
function drills.contact(changes)
  return adapted({
    priority = 2, why = "it can hit the enemy from here",
    test = function(unit) return unit:firing() and unit:domain() == "land" and unit:time() >= (unit.mem.press_on_until or 0) end,
    enter = function(unit)
      local enemy = unit:nearest_enemy { visible = true, domain = "land" }
      unit:hold()
      if enemy then unit:face(enemy) end
    end,
    when = {
      { to = "resume", why = "it has nothing left to fire on",
        test = function(unit) return unit:time_in_state() >= 8 and not unit:firing() end },
    },
    after = { "1m", to = "resume", why = "it must press on", act = function(unit) unit.mem.press_on_until = unit:time() + 30 end },
  }, changes)
end

--- Returns the reaction to incoming artillery. Halted vehicles shift to one side and soldiers lie flat; those that are moving
--- drive on, and those that are dug in or in a firefight stay.
---@param changes Reaction?
---@return Reaction
function drills.shelled(changes)
  return adapted({
    trigger = "shelled", priority = 3, why = "it gets out from under the shells",
    test = function(unit)
      return unit:domain() == "land" and unit:posture() ~= "dug-in" and not unit:carrier() and not unit:firing()
        and (drills.afoot(unit) or unit:speed() < 1)
    end,
    enter = function(unit)
      if drills.afoot(unit) then
        unit:hold()
        unit:set_posture "prone"
        unit:wait "45s"
        return
      end
      -- To each side in turn, so that it never strays far from its post.
      unit.mem.shifted = not unit.mem.shifted
      local here = unit:position()
      local aside = here:offset(unit:heading() + (unit.mem.shifted and 90 or -90), 300)
      unit:occupy(drills.reachable(unit, aside, here), { facing = drills.ahead(unit), speed = drills.FLAT_OUT })
    end,
  }, changes)
end

--- Returns the reaction to air attack in the open: smoke, get out of the aircraft's sight, and fire back.
---@param changes Reaction?
---@return Reaction
function drills.air_attack(changes)
  return adapted({
    trigger = "air_attack", priority = 4, why = "it takes cover from aircraft", test = in_the_open,
    enter = function(unit)
      local aircraft = unit:nearest_enemy { domain = "air" }
      local from = aircraft and aircraft.position or drills.ahead(unit)
      unit:signal "air_raid"
      unit:fire_at_will()
      if not drills.afoot(unit) then unit:smoke { facing = from } end
      unit:take_cover { facing = from, stance = "hidden", radius = drills.scaled(unit, 250), speed = drills.FLAT_OUT }
      unit:wait "30s"
    end,
  }, changes)
end

--- Reports whether a unit on the ground is low on ammunition or fuel, and free to go for more.
---@param unit OwnUnit
---@return boolean
function drills.short(unit)
  return math.min(unit:ammunition(), unit:fuel()) < SHORT and unit:time() >= (unit.mem.next_resupply or 0)
    and unit:domain() == "land" and not unit:carrier()
    and (unit:ammunition() == 0 or not unit:firing() and not unit:under_fire())
end

--- Sends a unit to its side's supplies. In case there are none, it does not count as short for a while.
---@param unit OwnUnit
function drills.seek_supplies(unit)
  unit.mem.next_resupply = unit:time() + 900
  unit:resupply()
end

--- Returns the reaction to low supplies: once out of the fight, go to the side's supplies, refill, and come back.
---@param changes Reaction?
---@return Reaction
function drills.resupply(changes)
  return adapted({
    priority = 1, why = "it is short of supplies",
    -- Supplies change slowly, and thousands of units may be asking.
    test = function(unit) return unit:time() % 10 < 1 and drills.short(unit) end,
    enter = function(unit)
      drills.seek_supplies(unit)
      if unit:speed() < 1 then unit:occupy(unit:position(), { facing = drills.ahead(unit) }) end
    end,
  }, changes)
end

return drills
