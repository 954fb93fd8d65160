-- Run these with: opfor doctrine test
-- A point is metres east and north of the middle of a plain.

local zone, fallback = point(0, 0):circle(400), point(0, 2000)

test("it holds fire until the enemy is in the zone, and then gets away", function()
  local runs = simulate {
    seeds = 10, duration = "10m",
    red = {
      { name = "Raiders", type = "red-tank-platoon", at = point(0, 1000), heading = 180,
        doctrine = "raid.lua", params = { zone = zone, fallback = fallback } },
    },
    blue = {
      { name = "Trucks", type = "M1083", count = 4, at = point(-2000, 0), heading = 90, plan = { { move = point(2000, 0) } } },
    },
  }
  runs:each(function(run)
    local raiders = run:of "Raiders"
    local opened = raiders:first "fired"
    expect(opened, "the time of its first shot"):holds()
    expect(run:of "Trucks":position(opened), "the trucks at that time"):near(zone, "150m")
    expect(raiders:position(), "where it ended"):near(fallback, "200m")
  end)
  expect(runs:mean(function(run) return run:of "Trucks":losses() end), "the mean of the trucks lost"):at_least(3)
end)

test("Red usually wins the scenario", function()
  local runs = simulate { scenario = "scenario.yaml", seeds = 10 }
  expect(runs:share(function(run) return run.winner == "Red" end), "Red's share of wins"):at_least(0.8)
end)
