local function bounds(unit)
  unit.at, unit.doctrine, unit.params = point(0, 0), "bounding-overwatch", { to = point(0, 2400) }
  return simulate { duration = "18m", seeds = 2, red = { unit } }
end

test("one team always watches while the other passes it", function()
  bounds {
    name = "Coy", units = { { name = "1 Plt", type = "red-tank-platoon" }, { name = "2 Plt", type = "red-tank-platoon" } },
  }:each(function(run)
    local first, second, overtakings, ahead = run:of "1 Plt", run:of "2 Plt", 0, true
    for time = 30, run:of "Coy":entered "finished" do
      expect(first:speed(time) == 0 or second:speed(time) == 0, "whether one was still at " .. time .. " s"):holds()
      local lead = first:position(time).y - second:position(time).y
      if math.abs(lead) > 200 and (lead > 0) ~= ahead then overtakings, ahead = overtakings + 1, lead > 0 end
    end
    expect(overtakings, "how often the lead changed"):is(3)
    expect(first:position(), "1 Plt"):near(point(0, 2400), "300m")
    expect(second:position(), "2 Plt"):near(point(0, 2400), "300m")
  end)
end)

test("a platoon by itself halts to look after each bound", function()
  bounds { name = "Plt", type = "red-tank-platoon" }:each(function(run)
    expect(#run:of "Plt":events("transition", "it sees no enemy"), "its halts"):is(3)
    expect(run:of "Plt":position(), "its position"):near(point(0, 2400), "150m")
  end)
end)
