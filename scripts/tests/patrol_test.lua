local function patrol(params)
  return { name = "Plt", type = "red-tank-platoon", at = point(0, 0), doctrine = "patrol", params = params }
end

test("it makes its laps", function()
  local corners = { point(500, 0), point(500, 500), point(0, 500) }
  simulate { duration = "12m", seeds = 1, red = { patrol { route = corners, laps = 2 } } }:each(function(run)
    expect(run:of "Plt":states(), "its states"):is(("travel, "):rep(6) .. "finished")
    for _, corner in ipairs(corners) do expect(run:of "Plt":closest_to(corner), "how near it passed"):below(80) end
  end)
end)

test("it halts to fight, and then goes on", function()
  simulate {
    duration = "14m", seeds = 4,
    red = { patrol { route = { point(0, 3000) }, laps = 1, engage = "2500m" } },
    blue = { { name = "Carriers", type = "M1126", count = 3, at = point(500, 2800), roe = "hold" } },
  }:each(function(run)
    expect(run:of "Plt":states(), "its states"):contains "travel, fight, travel"
    expect(run:of "Plt":kills(), "its kills"):is(3)
    expect(run:of "Plt":position(), "its position"):near(point(0, 3000), "100m")
  end)
end)

test("it goes for supplies between two points", function()
  local short = patrol { route = { point(0, 500), point(0, 1000) }, laps = 1 }
  short.ammunition = "10%"
  simulate { duration = "12m", seeds = 1, red = { short, { name = "Supply", type = "red-supply-platoon", at = point(400, 500) } } }
    :each(function(run)
      expect(run:of "Plt":states(), "its states"):is "travel, resupply, travel, finished"
      expect(run:of "Plt":ammunition(), "its ammunition"):is(1)
    end)
end)
