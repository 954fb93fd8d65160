test("a story follows a unit through time", function()
  simulate {
    seeds = 1, duration = "2m", graphics = { { name = "CP 1", point = point(300, 2400) } },
    red = { { name = "A", type = "T-72B", at = point(300, 400), plan = { { wait = "20s" }, { move = { to = "CP 1", speed = "36km/h" } } } } },
  }:each(function(run)
    local a = run:of "A"
    expect(run.duration):is(120)
    expect(a:position(10)):near(point(300, 400), 0.01)
    expect(a:position(100).y - a:position(60).y):about(400, 5)
    expect(a:speed "1m"):about(10, 0.1)
    expect(a:closest_to "CP 1"):about(2400 - a:position().y, 0.1)
    expect(a:state(5)):is "step 1 (wait)"
    expect(a:entered "step 2 (move)"):about(20, 0.5)
    expect(a:events("ordered", "move")[1].unit):is "A"
  end)
end)

test("sides count their losses and kills once", function()
  local runs = simulate {
    seeds = 4, duration = "3m",
    red = { { name = "Coy", type = "red-tank-company", at = point(0, 0), heading = 0 } },
    blue = { { name = "Trucks", type = "M1083", count = 3, at = point(0, 600) } },
  }
  expect(runs:mean(function(run) return run.seed end)):is(2.5)
  expect(runs:share(function(run) return run.seed == 3 end)):is(0.25)
  runs:each(function(run)
    expect({ run:of "Red":alive(), run:of "Red":kills(), run:of "Blue":losses(), run:of "Blue":shots(), run.winner }):is { 10, 3, 3, 0, "Red" }
  end)
end)

test("doctrine learns of an enemy only by seeing it", function()
  local function learnt(features)
    local ways = {}
    simulate {
      seeds = 1, duration = "2m", features = features,
      red = { { name = "Spy", type = "T-72B", at = point(0, 0), roe = "hold", doctrine = "spy.lua" } },
      blue = { { name = "Hidden", type = "M1A2", at = point(0, 800), roe = "hold" } },
    }:each(function(run)
      for _, logged in ipairs(run:of "Spy":events "log") do ways[logged.text] = true end
    end)
    return ways
  end
  expect(learnt { { kind = "wood", area = point(0, 400):circle(200) } }):is {}
  expect(learnt()):is { contacts = true, center = true, everywhere = true }
end)
