local rear = point(0, -2500)

local function under_fire(red)
  red.at, red.heading = point(0, 0), 0
  return simulate {
    duration = "14m", seeds = 16, red = { red },
    features = { { kind = "wood", area = area { point(-400, -450), point(400, -450), point(400, -300), point(-400, -300) } } },
    blue = { { name = "Enemy", type = "M1A2", count = 2, at = point(0, 1500), heading = 180, invulnerable = true } },
  }
end

local function losses(run) return run:of "Red":losses() end

test("breaking contact behind smoke loses less than driving off", function()
  local wait = { ["until"] = { under_fire = true } }
  local screened = under_fire { name = "Plt", type = "red-tank-platoon", plan = { wait, { doctrine = "withdraw", params = { to = rear } } } }
  local bare = under_fire { name = "Plt", type = "red-tank-platoon", plan = { wait, { move = rear } } }
  expect(screened:mean(losses), "its losses behind smoke"):below(bare:mean(losses) - 0.5)
end)

test("a rear guard stays until the main body is set, and then follows", function()
  simulate {
    duration = "16m", seeds = 2,
    red = { {
      name = "Coy", at = point(0, 0), units = { { name = "Guard", type = "T-72B", count = 4 }, { name = "Body", type = "T-72B", count = 3 } },
      plan = { { ["until"] = { contact = true } }, { doctrine = "withdraw", params = { to = rear } } },
    } },
    blue = { { name = "Enemy", type = "M1A2", at = point(0, 1700), heading = 180, invulnerable = true, aim_to_miss = true } },
  }:each(function(run)
    expect(run:of "Guard":position(run:of "Body":entered "finished"), "the guard when the main body was set"):near(point(0, 0), "400m")
    expect(run:of "Guard":position(), "the guard"):near(rear, "400m")
  end)
end)
