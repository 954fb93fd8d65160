local country = { seed = 3, size = "10km" }
local hill, north = point(450, 600), point(-100, 3600)

test("a mechanised company takes a hill, and then holds it with its squads on the ground", function()
  simulate {
    duration = "32m", seeds = 3, ground = country,
    red = { { name = "Coy", type = "red-mech-company", at = north, heading = 170, doctrine = "company", params = { objective = hill } } },
    blue = { { name = "Post", type = "M1126", count = 2, at = hill, heading = 350, doctrine = "defend" } },
  }:each(function(run)
    expect(run:of "Blue":alive(), "the defenders left"):is(0)
    expect(run:of "Coy":state(), "its state"):is "consolidate/command"
    expect(run:of "2 Plt":position(), "2 Plt"):near(hill, "600m")
    expect(run:of "2 Plt/1 Sqd":mounted(), "whether a squad is aboard"):is(false)
    expect(run:of "Red":first("alert", "stuck"), "when a unit was stuck"):is(nil)
  end)
end)

test("a company that is beaten falls back", function()
  simulate {
    duration = "40m", seeds = 3,
    red = { { name = "Coy", type = "red-tank-company", at = point(0, -3000), doctrine = "company", params = { objective = point(0, 0) } } },
    blue = { { name = "Wall", type = "M1A2", count = 6, at = point(0, 0), heading = 180, formation = "line", invulnerable = true } },
  }:each(function(run)
    expect(run:of "Coy":entered "fall_back", "when it fell back"):holds()
    expect(run:of "Coy":entered "consolidate", "when it claimed the objective"):is(nil)
  end)
end)

test("in defence it holds a platoon back, which counterattacks", function()
  simulate {
    duration = "16m", seeds = 2,
    red = { {
      name = "Coy", type = "red-tank-company", at = point(0, -300),
      doctrine = "company", params = { mission = "defend", objective = point(0, 0), facing = point(0, 3000) },
    } },
    blue = { {
      name = "Enemy", type = "M1126", count = 3, at = point(600, 3500), heading = 180, invulnerable = true, roe = "hold",
      plan = { { wait = "3m" }, { move = point(600, 500) } },
    } },
  }:each(function(run)
    local reserves = 0
    for _, name in ipairs { "1 Plt", "2 Plt", "3 Plt" } do
      local platoon = run:of(name)
      if platoon:entered "strike" then
        reserves = reserves + 1
        expect(platoon:position(platoon:entered "strike").y, "the reserve's northing"):below(-600)
      end
    end
    expect(reserves, "the platoons that counterattacked"):is(1)
  end)
end)

test("a rifle company attacks on foot", function()
  simulate {
    duration = "50m", seeds = 1,
    red = { { name = "Coy", type = "red-rifle-company", at = point(0, -900), doctrine = "company", params = { objective = point(0, 0) } } },
    blue = { { name = "Post", type = "blue-rifleman", count = 4, at = point(0, 0), heading = 180 } },
  }:each(function(run)
    expect(run:of "Blue":alive(), "the defenders left"):is(0)
    expect(run:of "Coy":entered "consolidate", "when it took the objective"):holds()
  end)
end)
