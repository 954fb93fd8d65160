local zone, post = point(0, 0):circle(600), point(0, -1700)

local function intrusion(count)
  return simulate {
    duration = "20m", seeds = 4,
    red = { { name = "Reserve", type = "red-tank-platoon", at = post, roe = "hold", doctrine = "counterattack", params = { zone = zone } } },
    blue = { {
      name = "Enemy", type = "M1126", count = count, at = point(1500, 0), heading = 270, formation = "line", spacing = "30m", roe = "hold",
      invulnerable = count > 4, plan = { { wait = "1m" }, { move = point(0, 0) } },
    } },
  }
end

test("it waits until the enemy is in the zone, destroys it, and goes back", function()
  intrusion(3):each(function(run)
    local reserve = run:of "Reserve"
    local launched = reserve:entered "strike"
    expect(reserve:position(launched), "where it waited"):near(post, "150m")
    expect(run:of "Enemy":position(launched), "the enemy when it set off"):near(zone, "100m")
    expect(reserve:kills(), "its kills"):is(3)
    expect(reserve:closest_to(zone), "how near the zone it came"):is(0)
    expect(reserve:position(), "where it ended"):near(post, "150m")
  end)
end)

test("it blocks an enemy that is too strong to attack", function()
  simulate {
    duration = "3m", seeds = 2,
    red = { {
      name = "Reserve", type = "red-tank-platoon", at = point(0, -900),
      roe = "hold", doctrine = "counterattack", params = { zone = zone, launch = 7 },
    } },
    blue = { {
      name = "Enemy", type = "M1126", count = 12, at = point(0, 0),
      formation = "line", spacing = "30m", roe = "hold", invulnerable = true,
    } },
  }:each(function(run)
    expect(run:of "Reserve":entered "block", "when it began to block"):holds()
    expect(run:of "Reserve":entered "strike", "when it attacked"):is(nil)
  end)
end)
