-- Every commander's doctrine, for every kind of force, over ground that it was not written for.

local missions = {
  { "company", { objective = point(0, 1500) } },
  { "battalion", { mission = "defend", objective = point(0, 0), facing = point(0, 3000), fallback = point(0, -1500) } },
  { "company", { mission = "delay", objective = line { point(0, 300), point(0, -700), point(0, -1700) } } },
  { "bounding-overwatch", { to = point(0, 1500) } },
  { "withdraw", { to = point(0, -2000) } },
  { "convoy", { route = { point(0, 0), point(500, 2000) } } },
  { "reconnoitre", { target = point(0, 1500) } },
  { "counterattack", { zone = point(0, 500):circle(900) } },
  { "support-by-fire", { objective = point(0, 1500) } },
  { "ambush", { zone = point(0, 500):circle(900), fallback = point(0, -2000) } },
}

for ground, force in ipairs { "red-mech-platoon", "red-motor-company", "red-rifle-platoon", "red-tank-battalion" } do
  for _, mission in ipairs(missions) do
    local doctrine, params = unpack(mission)
    test(force .. " runs " .. doctrine .. " " .. (params.mission or "") .. " with no error and no stuck unit", function()
      simulate {
        seeds = 1, duration = "12m", ground = { seed = ground + 10, size = "7km" },
        red = { { name = "Force", type = force, at = point(0, -700), doctrine = doctrine, params = params } },
        blue = { { name = "Enemy", type = "blue-mech-platoon", at = point(0, 2500), doctrine = "attack", params = { objective = point(0, -700) } } },
      }:each(function(run)
        expect(run:of "Force":first "ordered", "its first order"):holds()
        expect(run:of "Red":first("alert", "stuck"), "when a unit was stuck"):is(nil)
      end)
    end)
  end
end
