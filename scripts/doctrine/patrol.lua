-- Goes round a route, and halts to fight whatever it meets. If it runs short, it goes for supplies between two points.

---@param unit OwnUnit
local function count_leg(unit)
  unit.mem.legs, unit.mem.missed = (unit.mem.legs or 0) + 1, nil
end

return doctrine {
  params = {
    route  = param.line "the points to visit" :goal(),
    speed  = param.speed "how fast; by default, its cruising speed" :optional(),
    laps   = param.count "how often to go round; by default, for ever" :optional(),
    pause  = param.duration "how long to watch at each point" :default "0s",
    engage = param.distance "how near an enemy must be for it to halt and fight; 0 to fire only on the move" :default "1500m",
  },
  initial = "travel",
  states = {
    travel = {
      enter = function(unit)
        local params = unit.params
        local legs = unit.mem.legs or 0
        unit:move_to(params.route:points()[legs % #params.route + 1], params.speed)
        if params.pause > 0 or #params.route == 1 then unit:hold(math.max(params.pause, 1)) end
      end,
      on = {
        done = {
          { to = "finish", why = "it has made its laps",
            test = function(unit)
              local laps = unit.params.laps
              return laps and (unit.mem.legs or 0) + 1 >= laps * #unit.params.route
            end },
          { to = "resupply", why = "it is short of supplies", test = drills.short, act = count_leg },
          { to = "travel", why = "it reached a point", act = count_leg },
        },
        failed = {
          { to = "fail", why = "it can reach none of its points",
            test = function(unit) return (unit.mem.missed or 0) + 1 >= #unit.params.route end },
          { to = "travel", why = "it skips a point",
            act = function(unit)
              unit.mem.legs, unit.mem.missed = (unit.mem.legs or 0) + 1, (unit.mem.missed or 0) + 1
            end },
        },
      },
    },
    resupply = { enter = drills.seek_supplies, on = { done = "travel", failed = "travel" } },
  },
  reactions = {
    fight = {
      priority = 2, why = "an enemy is near",
      test = function(unit)
        return unit:firing() and unit:enemies(unit.params.engage) > 0 and unit:time() >= (unit.mem.press_on_until or 0)
      end,
      enter = function(unit) unit:take_cover() end,
      when = {
        { to = "resume", why = "it has nothing left to fire on",
          test = function(unit) return unit:time_in_state() >= 20 and not unit:firing() end },
      },
      after = { "5m", to = "resume", why = "it must go on", act = function(unit) unit.mem.press_on_until = unit:time() + 60 end },
    },
    air_attack = drills.air_attack(),
  },
}
