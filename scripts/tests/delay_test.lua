local positions = line { point(0, 0), point(0, -1200), point(0, -2400), point(0, -3600), point(0, -4800) }

local function pursued(red)
  red.at, red.heading, red.doctrine, red.params = point(0, -600), 0, "delay", { positions = positions }
  return simulate {
    duration = "36m", seeds = 4,
    red = { red },
    blue = { {
      name = "Enemy", type = "M1A2", count = 2, at = point(0, 4000), heading = 180, invulnerable = true, aim_to_miss = true, ammunition = "unlimited",
      plan = { { wait = "2m" }, { move = { to = point(0, -4000), speed = "15km/h" } } },
    } },
  }
end

test("one platoon moves only when the other is set", function()
  pursued {
    name = "Coy", units = { { name = "1 Plt", type = "red-tank-platoon" }, { name = "2 Plt", type = "red-tank-platoon" } },
  }:each(function(run)
    local first, second = run:of "1 Plt", run:of "2 Plt"
    for time = math.floor(run:of "Coy":entered "bound"), run:of "Coy":entered "stand" do
      expect(first:speed(time) == 0 or second:speed(time) == 0, "whether one was still at " .. time .. " s"):holds()
    end
    expect(#run:of "Coy":events("transition", "the other is set"), "its bounds"):is(4)
    expect(first:position(), "1 Plt"):near(point(0, -4800), "350m")
    expect(second:position(), "2 Plt"):near(point(0, -4800), "350m")
  end)
end)

test("a platoon by itself fights from each position in turn, and is never overrun", function()
  pursued { name = "Plt", type = "red-tank-platoon", ammunition = "unlimited" }:each(function(run)
    local platoon = run:of "Plt"
    expect(#platoon:events("transition", "held as long"), "its moves"):is(4)
    for time = 0, platoon:entered "stand", 10 do
      expect(platoon:position(time):distance_to(run:of "Enemy":position(time)), "the gap at " .. time .. " s"):above(800)
    end
  end)
end)
