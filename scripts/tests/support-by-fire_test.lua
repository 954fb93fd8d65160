test("it finds a place that sees past a wood, fires from there, and stops when told to lift", function()
  simulate {
    duration = "9m", seeds = 3,
    features = { { kind = "wood", area = area { point(-200, -700), point(200, -700), point(200, -500), point(-200, -500) } } },
    triggers = { { name = "lift", when = "8m", ["then"] = { { signal = "lift" } } } },
    red = { {
      name = "Plt", type = "red-tank-platoon", at = point(0, -2400),
      doctrine = "support-by-fire", params = { objective = point(0, 0) },
    } },
    blue = { { name = "Target", type = "M1126", count = 2, at = point(0, 0), roe = "hold" } },
  }:each(function(run)
    local platoon = run:of "Plt"
    expect(terrain.sight(platoon:position(), point(0, 0)), "whether it sees the objective"):holds()
    expect(platoon:closest_to(point(0, 0)), "how near it came"):above(900)
    expect(platoon:kills(), "its kills"):is(2)
    expect(platoon:entered "finished", "when it finished"):about(480, 2)
  end)
end)
