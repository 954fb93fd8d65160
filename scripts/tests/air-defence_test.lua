test("it lets a raid come well within range, shoots it down, and moves", function()
  simulate {
    duration = "9m", seeds = 6,
    red = { { name = "SAM", type = "red-sam-battery", at = point(0, 0), doctrine = "air-defence", params = { open_at = "5km" } } },
    blue = { {
      name = "Raid", type = "blue-transport-helicopter-pair", at = point(0, 11000),
      heading = 180, plan = { { move = point(0, -1000) } },
    } },
  }:each(function(run)
    local sam = run:of "SAM"
    expect(run:of "Raid":position(sam:first "detected").y, "the raid's range when it was found"):above(7000)
    expect(run:of "Raid":position(sam:first "fired").y, "the raid's range at the first launch"):below(5200)
    expect(sam:kills(), "its kills"):is(2)
    expect(sam:position():distance_to(sam:position(0)), "how far it moved"):above(200)
  end)
end)

test("it keeps up with the unit that it protects", function()
  simulate {
    duration = "12m", seeds = 1,
    red = {
      { name = "Tanks", type = "red-tank-platoon", at = point(0, 0), plan = { { move = point(0, 3000) } } },
      { name = "Guns", type = "red-air-defence-section", at = point(0, -300), doctrine = "air-defence", params = { protect = "Tanks" } },
    },
  }:each(function(run) expect(run:of "Guns":position(), "the guns"):near(run:of "Tanks":position(), "900m") end)
end)
