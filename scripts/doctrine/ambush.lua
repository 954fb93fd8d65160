-- Holds fire until the enemy is in the zone, fights briefly, then slips away.

---@param unit OwnUnit
local function in_the_zone(unit)
  return unit:enemies() == 0 and 0 or unit:enemies { area = unit.params.zone, age = 30 }
end

--- Returns a place nearby that overlooks the zone, for a unit that sees nothing of it from where it was put.
---@param unit OwnUnit
---@return Place?
local function better_site(unit)
  local zone, here = unit.params.zone, unit:position()
  if terrain.coverage(here, zone) > 0 then return nil end
  for _, metres in ipairs { 300, 600, 900, 1200 } do
    local best, most = nil, 0
    for bearing = 0, 330, 30 do
      local site = here:offset(bearing, drills.scaled(unit, metres))
      local seen = terrain.coverage(site, zone)
      if seen > most and not zone:contains(site) and unit:can_reach(site) then best, most = site, seen end
    end
    if best then return best end
  end
end

return doctrine {
  params = {
    zone     = param.area "where to catch the enemy",
    fallback = param.point "where to go afterwards" :goal(),
    spring   = param.count "how many enemies in the zone spring it" :default(2),
    patience = param.duration "how long to wait for that many, once the first is in the zone" :default "45s",
    fight    = param.duration "how long to fight" :default "90s",
  },
  needs = "weapons",
  initial = "hide",
  states = {
    hide = {
      enter = function(unit)
        unit.mem.first_seen = nil
        unit:hold_fire()
        local site = not unit.mem.sited and better_site(unit)
        unit.mem.sited = true -- once it has fallen back, it stays back
        if site then
          unit:occupy(site, { facing = unit.params.zone, stance = "overwatch" })
        else
          unit:take_cover { facing = unit.params.zone }
        end
      end,
      on = { fired_on = { to = "strike", why = "it was discovered" } },
      when = {
        { to = "strike", why = "enemy in the zone",
          test = function(unit) return in_the_zone(unit) >= unit.params.spring end },
        { to = "strike", why = "no more were coming into the zone",
          test = function(unit)
            if in_the_zone(unit) == 0 then return false end
            unit.mem.first_seen = unit.mem.first_seen or unit:time()
            return unit:time() - unit.mem.first_seen >= unit.params.patience
          end },
      },
    },
    strike = {
      enter = function(unit) unit:fire_at_will() end,
      on = { broken = "withdraw" },
      when = { drills.call_for_fire() },
      after = { "fight", to = "withdraw" },
    },
    withdraw = {
      enter = function(unit)
        if unit:distance_to(unit.params.fallback) < 200 then
          unit:hold() -- it has already fallen back once
          return
        end
        for _, squad in ipairs(drills.squads(unit)) do
          if not squad:carrier() then squad:order("withdraw", { to = unit.params.fallback }, "to get away on foot") end
        end
        unit:smoke()
        unit:move_to(unit.params.fallback, { by = "concealed", facing = unit.params.zone, speed = drills.FLAT_OUT })
      end,
      on = { done = "hide", failed = { to = "stand", why = "it cannot get away" } },
    },
    stand = {
      when = { { to = "hide", why = "the enemy is gone", test = function(unit) return unit:enemies() == 0 and not unit:under_fire "1m" end } },
    },
  },
  reactions = {
    shelled = drills.shelled { during = "hide" },
    resupply = drills.resupply { during = "hide" },
  },
}
