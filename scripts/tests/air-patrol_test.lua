local station, base = point(0, 0), point(0, -20000)

local function intruder_flies(route)
  return simulate {
    duration = "16m", seeds = 4, ground = { flat = true, size = "70km" },
    red = { {
      name = "CAP", type = "red-fighter-pair", at = base, doctrine = "air-patrol",
      params = { station = station, commit = "15km", duration = "12m" },
    } },
    blue = { { name = "Drone", type = "MQ-9A", at = route[1], heading = 180, plan = { { move = route[2] } } } },
  }
end

test("it intercepts an aircraft near its station, and goes home when its time is up", function()
  intruder_flies { point(0, 30000), point(0, -10000) }:each(function(run)
    local cap = run:of "CAP"
    expect(run:of "Drone":position(cap:entered "intercept"), "the intruder when it committed"):near(station, "16km")
    expect(cap:kills(), "its kills"):is(1)
    expect(cap:position(cap:entered "finished"), "where it finished"):near(base, "3km")
  end)
end)

test("it leaves alone an aircraft that keeps away", function()
  intruder_flies { point(25000, 25000), point(25000, -25000) }:each(function(run)
    expect(run:of "CAP":first "detected", "when it saw it"):holds()
    expect(run:of "CAP":shots(), "its shots"):is(0)
  end)
end)
