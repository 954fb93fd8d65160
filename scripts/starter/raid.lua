-- Holds fire until the enemy is in the zone, fights briefly, then slips away.

return doctrine {
  params = {
    zone     = param.area "where to catch the enemy",
    fallback = param.point "where to go afterwards" :goal(),
    fight    = param.duration "how long to fight" :default "1m",
  },
  needs = "weapons",
  initial = "hide",
  states = {
    hide = {
      enter = function(unit)
        unit:hold_fire()
        unit:take_cover { facing = unit.params.zone }
      end,
      on = { fired_on = { to = "strike", why = "it was discovered" } },
      when = {
        { to = "strike", why = "enemy in the zone",
          test = function(unit) return unit:enemies_in(unit.params.zone) >= 2 end },
      },
    },
    strike = {
      enter = function(unit) unit:fire_at_will() end,
      after = { "fight", to = "slip_away" },
    },
    slip_away = {
      doctrine = "withdraw", -- a doctrine from the library, as a step
      params = function(unit) return { to = unit.params.fallback, facing = unit.params.zone } end,
      on = { done = "finish", failed = { to = "strike", why = "it cannot get away" } },
    },
  },
  reactions = {
    shelled = drills.shelled { during = "hide" },
  },
}
