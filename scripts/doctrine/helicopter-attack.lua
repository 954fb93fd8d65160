-- Flies in low, rises from behind cover to fire, drops and shifts between attacks, and goes home when spent.

local LOW = 12                             -- metres above the ground, masked
local HEIGHTS = { 30, 60, 100, 160, 250 }  -- to which it may rise
local NEAREST = 1200                       -- metres, inside which it does not go looking

--- The lowest height from which a place sees the target, or nil.
---@param place Place
---@param target Place
---@return number?
local function unmasking_height(place, target)
  for _, height in ipairs(HEIGHTS) do
    if terrain.sight(place, target, 0.8 * height) then return height end
  end
end

--- Chooses the next battle position: best if it is masked when low, sees without rising far, and is a short way from the last.
---@param unit OwnUnit
local function choose_position(unit)
  local mem = unit.mem
  mem.target = unit:enemy_center { area = unit.params.objective:circle(2000), domain = "land" } or unit.params.objective
  local home, rules, options = mem.target:bearing_to(mem.entry), {}, {}
  for turn = -40, 40, 20 do
    local place, name = mem.target:offset(home + turn, mem.range), ("%+d degrees"):format(turn)
    local height = unmasking_height(place, mem.target)
    local masked, shift = not terrain.sight(place, mem.target, LOW), (mem.position or mem.target:offset(home, mem.range)):distance_to(place)
    local fresh = not mem.position or shift > 300
    options[name] = { place, height or HEIGHTS[#HEIGHTS] }
    table.insert(rules, {
      choose = name, why = "that is the best covered of the positions that see the target",
      score = (height and 6 - height / 150 or 2) + (masked and 1 or 0) + (fresh and 2 or 0) - shift / mem.range,
    })
  end
  mem.position, mem.height = unpack(options[unit:decide(rules) or "+0 degrees"])
end

---@type Rule[]
local GO_HOME = {
  { to = "go_home", why = "its missiles are spent", test = function(unit) return unit:ammunition() == 0 and not unit:firing() end },
  { to = "go_home", why = "it is low on fuel", test = function(unit) return unit:fuel() < 0.25 end },
  { to = "go_home", why = "its losses are too heavy", test = function(unit) return unit:strength() <= unit.params.break_at end },
}

return doctrine {
  params = {
    objective = param.point "where the enemy is",
    via       = param.line "the way in" :optional(),
    standoff  = param.distance "from how far it fires; by default, 60% of its range" :optional(),
    exposure  = param.duration "how long it stays up each time" :default "45s",
    break_at  = param.share "the strength at or below which it goes home" :default "50%",
    base      = param.point "where home is; by default, where it starts" :optional(),
  },
  needs = "weapons",
  initial = "plan",
  states = {
    plan = drills.plan "ingress",
    command = drills.pass_on "helicopter-attack",
    ingress = {
      enter = function(unit)
        local params, here = unit.params, unit:position()
        unit.mem = {
          base = params.base or here, entry = params.via and params.via:points()[#params.via] or here,
          range = params.standoff or 0.6 * unit:weapon_range(), blanks = 0,
        }
        unit:return_fire()
        if params.via then unit:move_to(params.via, { altitude = 2 * LOW }) else unit:wait(0) end
      end,
      on = { done = "shift", failed = "fail" },
    },
    shift = {
      enter = function(unit)
        choose_position(unit)
        unit:move_to(unit.mem.position, { altitude = LOW })
        unit:face(unit.mem.target)
      end,
      on = { done = "unmask", failed = "go_home" },
      when = GO_HOME,
    },
    unmask = {
      enter = function(unit)
        unit.mem.had = unit:ammunition()
        unit:fire_at_will()
        unit:move_to(unit.mem.position, { altitude = unit.mem.height })
        unit:face(unit.mem.target)
      end,
      exit = function(unit)
        -- Where it found nothing to fire on, it looks from closer next time.
        local mem, fired = unit.mem, unit:ammunition() < unit.mem.had
        mem.blanks = fired and 0 or mem.blanks + 1
        if not fired and not unit:under_fire() then mem.range = math.max(0.7 * mem.range, NEAREST) end
        unit:return_fire()
      end,
      on = { fired_on = { to = "review", why = "it has been seen" } },
      when = GO_HOME,
      after = { "exposure", to = "review", why = "it has been up long enough" },
    },
    review = {
      decide = {
        { to = "go_home", why = "it finds no more targets", score = function(unit) return unit.mem.blanks >= 3 and 2 end },
        { to = "shift", why = "it attacks again from elsewhere", score = 1 },
      },
    },
    go_home = {
      enter = function(unit)
        unit:return_fire()
        unit:move_to({ unit.mem.entry, unit.mem.base }, { altitude = 2 * LOW })
        unit:move_to(unit.mem.base, { altitude = 0 })
      end,
      on = { done = { to = "finish", why = "it is home" }, failed = "fail" },
    },
  },
}
