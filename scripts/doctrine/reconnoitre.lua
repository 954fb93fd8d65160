-- Finds out what is at a place without fighting: creeps up to where it can see, watches, and backs off if it is fired on.
--
-- What it sees reaches its commander by radio. It sends the signal "enemy_found" with the place, and "watching" once it is.

local TOO_CLOSE = 1300 -- metres from a known enemy, inside which it goes no further
local SPREAD = 35      -- degrees about the target between the posts of a commander's elements

--- A post that sees the target. Each time that it is driven from one, it tries further off and further round.
---@param unit OwnUnit
---@return Place
local function observation_post(unit)
  local target, driven = unit.params.target:center(), unit.mem.driven or 0
  local range = (unit.params.standoff or drills.scaled(unit, 1800)) * (1 + 0.25 * driven)
  local bearing = target:bearing_to(unit.params.from or unit.mem.start) + 25 * driven
  return drills.vantage(unit, target, bearing, range) or drills.reachable(unit, target:offset(bearing, 0.5 * range), unit:position())
end

---@param unit OwnUnit
---@param event Event
local function report(unit, event)
  if unit.mem.reported then return end
  unit.mem.reported = true
  unit:signal("enemy_found", event.contact.position)
end

---@type Rule
local DISCOVERED = { to = "evade", why = "it was discovered" }

return doctrine {
  params = {
    target   = param.place "what to look at",
    via      = param.line "points to check on the way" :optional() :goal(),
    from     = param.point "the side to look from; by default, its own" :optional(),
    standoff = param.distance "how far off to stay; by default 1800 m, or 450 m on foot" :optional(),
    watch    = param.duration "how long to watch; by default, for ever" :optional(),
    rally    = param.point "where to go afterwards; by default, it stays" :optional() :goal(),
    fires    = param.boolean "whether it calls the guns down on what it sees" :default(true),
  },
  initial = "plan",
  states = {
    plan = drills.plan "mount",
    command = drills.pass_on("reconnoitre", function(unit, params, i, count)
      local target = params.target:center()
      params.from = target:offset(target:bearing_to(params.from or unit) + SPREAD * (i - (count + 1) / 2), 1000)
    end),
    mount = drills.mount "approach",
    approach = {
      enter = function(unit)
        local target, first = unit.params.target, not unit.mem.start
        unit.mem.start = unit.mem.start or unit:position()
        unit:return_fire()
        for _, checkpoint in ipairs(first and unit.params.via and unit.params.via:points() or {}) do
          unit:move_to(checkpoint, { by = "concealed", facing = target })
          unit:hold "20s"
        end
        if unit:domain() == "air" then return unit:move_to(target:center():toward(unit, unit.params.standoff or 2000)) end
        unit:occupy(observation_post(unit), { facing = target, stance = "overwatch", by = "concealed" })
      end,
      on = { done = "observe", failed = "fail", fired_on = DISCOVERED, contact = report },
      when = {
        { to = "observe", why = "it is close enough to the enemy",
          test = function(unit) return unit:enemies { within = drills.scaled(unit, TOO_CLOSE), domain = "land", visible = true } > 0 end },
      },
    },
    observe = {
      enter = function(unit)
        unit:signal "watching"
        if unit:domain() == "air" then unit:orbit(unit.params.target, { radius = unit.params.standoff or 2000, duration = "24h" }) end
      end,
      on = { fired_on = DISCOVERED, contact = report },
      when = {
        { to = "evade", why = "the enemy is coming too close",
          test = function(unit) return unit:domain() == "land" and unit:enemies { within = drills.scaled(unit, 700), domain = "land" } > 0 end },
        drills.call_for_fire(function(unit) return unit.params.fires end),
      },
      after = { "watch", to = "leave", why = "it has watched long enough" },
    },
    evade = {
      enter = function(unit) unit.mem.driven = (unit.mem.driven or 0) + 1 end,
      doctrine = "withdraw",
      params = function(unit)
        local enemy, here = unit:nearest_enemy() or unit.params.target, unit:position()
        return { to = drills.reachable(unit, here:away_from(enemy, drills.scaled(unit, 800)), unit.mem.start), facing = enemy }
      end,
      on = {
        done = {
          { to = "approach", why = "it tries another post", test = function(unit) return unit.mem.driven < 3 end },
          { to = "leave", why = "the enemy is too alert" },
        },
        failed = { to = "fail", why = "it cannot get away" },
      },
    },
    leave = {
      enter = function(unit)
        if unit.params.rally then unit:move_to(unit.params.rally, { by = "concealed", facing = unit.params.target }) else unit:hold() end
      end,
      on = { done = "finish", failed = "fail" },
    },
  },
  reactions = {
    shelled = drills.shelled { during = "observe" },
  },
}
