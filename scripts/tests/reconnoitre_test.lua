local function scouting(blue)
  return simulate {
    duration = "16m", seeds = 6,
    red = { {
      name = "HQ", type = "BTR-80", at = point(0, -5000),
      units = { {
        name = "Scouts", type = "red-scout-section", at = point(0, -4500),
        doctrine = "reconnoitre", params = { target = point(0, 0), watch = "3m", rally = point(0, -4000) },
      } },
    } },
    blue = { blue },
  }
end

test("it finds the enemy for its commander without a shot, and comes back", function()
  scouting { name = "Park", type = "M1083", count = 4, at = point(0, 0) }:each(function(run)
    local scouts = run:of "Scouts"
    expect(scouts:shots(), "its shots"):is(0)
    expect(scouts:closest_to(point(0, 0)), "how near it went"):above(1200)
    expect(#run:of "HQ":events "detected", "the contacts gained, with its commander's"):above(#scouts:events "detected")
    expect(run:of "HQ":first("received", "enemy_found"), "when it reported"):holds()
    expect(scouts:position(), "its position"):near(point(0, -4000), "100m")
  end)
end)

test("it backs off when it is fired on", function()
  scouting { name = "Tanks", type = "M1A2", count = 2, at = point(0, 0), heading = 180, aim_to_miss = true }:each(function(run)
    local scouts = run:of "Scouts"
    local seen = scouts:first "fired_on"
    expect(scouts:entered "evade", "when it broke away"):about(seen, 2)
    expect(scouts:position(seen + 75).y, "its northing soon after"):below(scouts:position(seen).y - 300)
  end)
end)
