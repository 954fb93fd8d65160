local zone = point(0, 0):circle(450)
local wood = { kind = "wood", area = area { point(-300, 1300), point(300, 1300), point(300, 1600), point(-300, 1600) } }

--- Blue drives east past a wood. Red is in its edge, or in the open beside it.
local function column_passes(red)
  return simulate {
    duration = "10m", seeds = 30, features = { wood },
    red = { red },
    blue = { { name = "Column", type = "T-72B", count = 4, at = point(-3000, 0), heading = 90, plan = { { move = point(2500, 0) } } } },
  }
end

local function exchange(run) return run:of "Blue":losses() - run:of "Red":losses() end

local ambusher = {
  name = "Tanks", type = "red-tank-platoon", at = point(0, 1315), heading = 180, formation = "line",
  doctrine = "ambush", params = { zone = zone, fallback = point(0, 2000) },
}

test("an ambush beats the same force in the open", function()
  local open = column_passes { name = "Tanks", type = "red-tank-platoon", at = point(0, 1200), heading = 225, formation = "line" }
  expect(column_passes(ambusher):mean(exchange), "kills less losses from ambush"):above(open:mean(exchange))
end)

test("it holds its fire until the enemy is in the zone, and then slips away", function()
  local ambushes = column_passes(ambusher)
  ambushes:each(function(run)
    local tanks = run:of "Tanks"
    expect(tanks:first "fired", "its first shot"):at_least(tanks:entered "strike")
    if not tanks:first("transition", "discovered") then
      expect(run:of "Column":position(tanks:entered "strike"), "the column when it struck"):near(zone, "200m")
    end
  end)
  expect(ambushes:share(function(run) return run:of "Tanks":position().y > 1800 end), "the share that got away"):above(0.5)
end)

test("it moves to where it can see the zone, if it was put where it cannot", function()
  local blind = {
    name = "Tanks", type = "red-tank-platoon", at = point(0, 1700), heading = 180,
    doctrine = "ambush", params = { zone = zone, fallback = point(0, 2500) },
  }
  expect(column_passes(blind):share(function(run) return run:of "Tanks":entered "strike" ~= nil end), "the share that struck"):above(0.8)
end)
