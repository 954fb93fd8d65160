local road = { point(-2500, 0), point(0, 0), point(1200, 900), point(2800, 900) }

local function drive(convoy, blue)
  convoy.name, convoy.at, convoy.heading, convoy.formation = "Convoy", point(-2000, 0), 90, "column"
  convoy.doctrine, convoy.params = "convoy", { route = line(road) }
  return simulate { duration = "14m", seeds = 4, features = { { kind = "road", line = line(road) } }, red = { convoy }, blue = blue }
end

test("it keeps to the road, and its elements keep their order", function()
  drive { units = { { name = "Escort", type = "BTR-80", count = 2 }, { name = "Trucks", type = "Ural-4320", count = 5 } } }:each(function(run)
    expect(run:of "Convoy":state(), "its state"):is "finished"
    for time = 60, 800, 20 do
      expect(run:of "Trucks":position(time), "the trucks"):near(line(road), "60m")
      expect(run:of "Trucks":position(time).x, "the trucks' easting"):below(run:of "Escort":position(time).x)
    end
    expect(run:of "Trucks":position(), "the trucks"):near(road[4], "450m")
  end)
end)

test("under fire from a flank it speeds up, and gets through", function()
  drive({ type = "Ural-4320", count = 5 }, {
    { name = "Gunman", type = "blue-rifleman", at = point(-500, 200), heading = 180, aim_to_miss = true },
  }):each(function(run)
    local convoy = run:of "Convoy"
    expect(convoy:speed(convoy:entered "dash" + 25), "its speed after the first shots"):above(1.3 * convoy:speed(60))
    expect(convoy:state(), "its state"):is "finished"
  end)
end)

test("it turns back from an enemy on the road", function()
  drive({ type = "Ural-4320", count = 5 }, {
    { name = "Block", type = "M1126", at = point(0, 10), heading = 270, aim_to_miss = true, opening_range = "900m" },
  }):each(function(run)
    expect(run:of "Convoy":states(), "its states"):contains "turn_back, failed"
    expect(run:of "Convoy":closest_to(point(0, 0)), "how near it came"):above(600)
  end)
end)
