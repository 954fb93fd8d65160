test("it attacks from behind a wood, out of reach of tanks, shifts between attacks, and goes home", function()
  local base = point(0, -7000)
  simulate {
    duration = "16m", seeds = 4,
    features = { { kind = "wood", area = area { point(-3000, -3300), point(3000, -3300), point(3000, -3000), point(-3000, -3000) } } },
    blue = { {
      name = "Gunships", type = "blue-attack-helicopter-pair", at = base,
      doctrine = "helicopter-attack", params = { objective = point(0, 0) },
    } },
    red = { { name = "Tanks", type = "red-tank-company", at = point(0, 0), heading = 180 } },
  }:each(function(run)
    local gunships = run:of "Gunships"
    expect(gunships:first "fired", "its first shot"):above(gunships:entered "unmask")
    expect(gunships:position(gunships:first "fired").y, "its northing then"):below(-2800)
    expect(#gunships:events("transition", "attacks again"), "its changes of position"):at_least(1)
    expect(gunships:kills(), "its kills"):at_least(5)
    expect(gunships:losses(), "its losses"):is(0)
    expect(gunships:position(), "its position"):near(base, "300m")
  end)
end)
