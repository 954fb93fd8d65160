local places = { point(-1500, 0), point(0, 0), point(0, 1500) }

test("cars go their separate ways by road", function()
  simulate {
    duration = "15m", seeds = 3, features = { { kind = "road", line = line(places) } },
    civilians = { {
      name = "Traffic", at = point(0, 0), doctrine = "civilian-traffic", params = { places = places, stay = "30s" },
      units = { { name = "Car 1", type = "civilian-car", at = places[1] }, { name = "Car 2", type = "civilian-car", at = places[3] } },
    } },
  }:each(function(run)
    for _, name in ipairs { "Car 1", "Car 2" } do
      expect(#run:of(name):events("transition", "it has arrived"), "the trips of " .. name):at_least(3)
      for time = 0, 900, 15 do expect(run:of(name):position(time), name):near(line(places), "60m") end
    end
  end)
end)

test("people flee from shelling", function()
  simulate {
    duration = "7m", seeds = 3,
    civilians = { {
      name = "People", type = "civilian", count = 4, at = point(0, 0),
      invulnerable = true, doctrine = "civilian-traffic", params = { radius = "100m" },
    } },
    red = { {
      name = "Mortars", type = "red-mortar-platoon", at = point(0, -3000),
      plan = { { call_for_fire = { at = point(0, 0), rounds = 2, radius = "150m" } } },
    } },
  }:each(function(run) expect(run:of "People":position():distance_to(point(0, 0)), "how far they got"):above(200) end)
end)
