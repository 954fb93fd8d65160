local function defenders(params, type)
  return { name = "Plt", type = type or "red-tank-platoon", at = point(0, 0), heading = 0, doctrine = "defend", params = params }
end

test("it lets the enemy come close before it fires", function()
  simulate {
    duration = "8m", seeds = 3,
    red = { defenders { position = point(0, 400), facing = point(0, 3000), open_at = "1km" } },
    blue = { {
      name = "Trucks", type = "M1083", count = 2, at = point(0, 2600),
      heading = 180, plan = { { wait = "3m" }, { move = point(0, 700) } },
    } },
  }:each(function(run)
    local platoon = run:of "Plt"
    local opened = platoon:first "fired"
    expect(platoon:first "detected", "when it first saw them"):below(opened - 30)
    expect(platoon:position(), "its position"):near(point(0, 400), "150m")
    expect(run:of "Trucks":position(opened), "the enemy when it opened fire"):near(platoon:position(), "1100m")
  end)
end)

test("it falls back when its losses mount, and not before", function()
  local runs = simulate {
    duration = "8m", seeds = 8,
    red = { defenders { facing = point(0, 3000), fallback = point(0, -1200), break_at = "70%" } },
    blue = { { name = "Tank", type = "M1A2", at = point(0, 1500), heading = 180, invulnerable = true, ammunition = "10%" } },
  }
  runs:each(function(run)
    local platoon = run:of "Plt"
    if platoon:alive() > 0 then expect(platoon:entered "withdraw" ~= nil, "whether it fell back"):is(platoon:losses() > 0) end
  end)
  expect(runs:share(function(run) return run:of "Plt":position().y < -500 end), "the share that got back"):above(0.4)
end)

test("carriers put their squads on the ground", function()
  simulate { duration = "4m", seeds = 1, red = { defenders({ position = point(0, 500) }, "red-mech-platoon") } }:each(function(run)
    expect(run:of "2 Sqd":mounted(), "whether a squad is aboard"):is(false)
    expect(run:of "2 Sqd":position(), "the squad"):near(point(0, 500), "200m")
  end)
end)

test("it shifts from under artillery, and watches again", function()
  simulate {
    duration = "6m", seeds = 3,
    red = { defenders { facing = point(0, 3000) } },
    blue = { {
      name = "Mortars", type = "blue-mortar-section", at = point(0, 6000),
      plan = { { call_for_fire = { at = point(0, 0), rounds = 8 } } },
    } },
  }:each(function(run)
    local platoon = run:of "Plt"
    if platoon:first "shelled" then expect(platoon:states(), "its states"):contains "watch, shelled, watch" end
    if #platoon:events "shelled" == 1 then expect(platoon:position():distance_to(point(0, 0)), "how far it shifted"):above(200) end
  end)
end)

test("it goes for supplies when it is short, and comes back", function()
  local short = defenders { facing = point(0, 3000) }
  short.ammunition = "10%"
  simulate {
    duration = "12m", seeds = 1,
    red = { short, { name = "Supply", type = "red-supply-platoon", at = point(0, -900) } },
  }:each(function(run)
    expect(run:of "Plt":ammunition(), "its ammunition"):is(1)
    expect(run:of "Plt":position(), "its position"):near(point(0, 0), "150m")
  end)
end)
