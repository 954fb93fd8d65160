test("carriers wait for their squads, and take them along", function()
  simulate {
    duration = "8m", seeds = 2,
    red = { {
      name = "Plt", type = "red-mech-platoon", mounted = false, at = point(0, 0),
      doctrine = "advance", params = { to = point(0, 1200) },
    } },
  }:each(function(run)
    expect(run:of "Plt":states(), "its states"):is "plan, mount, move, finished"
    expect(run:of "3 Sqd":position(), "the last squad"):near(point(0, 1200), "150m")
  end)
end)

test("it halts to fire, and presses on past an enemy that it cannot kill", function()
  simulate {
    duration = "20m", seeds = 2,
    red = { {
      name = "Plt", type = "red-tank-platoon", ammunition = "unlimited", at = point(0, 0),
      doctrine = "advance", params = { to = point(0, 1500) },
    } },
    blue = { { name = "Truck", type = "M1083", at = point(500, 1500), invulnerable = true } },
  }:each(function(run)
    local platoon = run:of "Plt"
    expect(platoon:speed(platoon:entered "firefight" + 30), "its speed in the firefight"):is(0)
    expect(platoon:state(), "its state"):is "finished"
  end)
end)

test("it takes cover from aircraft, warns the others, and goes on", function()
  simulate {
    duration = "12m", seeds = 2,
    red = { {
      name = "Plt", type = "red-tank-platoon", invulnerable = true, at = point(0, 0),
      doctrine = "advance", params = { to = point(0, 2000) },
    } },
    blue = { { name = "Gunship", type = "AH-64D", at = point(3200, 1000), heading = 270, ammunition = "20%" } },
  }:each(function(run)
    expect(run:of "Plt":states(), "its states"):contains "air_attack, move"
    expect(run:of "Plt":state(), "its state"):is "finished"
  end)
end)

test("carriers that are all destroyed give up, and their squads do not walk on", function()
  simulate {
    duration = "8m", seeds = 4,
    red = { {
      name = "Plt", type = "BTR-80", at = point(0, 0), doctrine = "advance", params = { to = point(0, 3000) },
      units = { { name = "Squad", type = "red-rifle-squad", mounted = true, invulnerable = true } },
    } },
    blue = { { name = "Tanks", type = "blue-tank-platoon", at = point(1500, 1000), heading = 270 } },
  }:each(function(run)
    expect(run:of "Plt":state(), "its state"):is "failed"
    expect(run:of "Squad":speed(), "the squad's speed"):is(0)
  end)
end)
