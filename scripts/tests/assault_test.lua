local objective = point(0, 0)

test("carriers put their squads down short of a defended objective, and clear it", function()
  local runs = simulate {
    duration = "15m", seeds = 4, features = { { kind = "wood", area = objective:circle(120) } },
    red = { { name = "Plt", type = "red-mech-platoon", at = point(0, -1500), doctrine = "assault", params = { objective = objective } } },
    blue = { {
      name = "Post", type = "blue-rifleman", count = 8, at = point(0, -100),
      heading = 180, formation = "line", posture = "dug-in", invulnerable = true,
    } },
  }
  runs:each(function(run)
    local platoon = run:of "Plt"
    expect(platoon:position(platoon:entered "fight_through").y, "where the squads got out"):about(-220, 100)
    expect(run:of "1 Sqd":mounted(), "whether a squad is still aboard"):is(false)
    expect(platoon:entered "finished", "when it claimed an objective that the enemy holds"):is(nil)
  end)
end)

test("it takes an objective from a weaker enemy", function()
  local runs = simulate {
    duration = "12m", seeds = 6,
    red = { { name = "Plt", type = "red-tank-platoon", at = point(0, -2500), doctrine = "assault", params = { objective = objective } } },
    blue = { { name = "Post", type = "M1126", count = 2, at = objective, heading = 180 } },
  }
  runs:each(function(run)
    expect(run:of "Blue":alive(), "the defenders left"):is(0)
    expect(run:of "Plt":state(), "its state"):is "finished"
    expect(run:of "Plt":position(), "its position"):near(objective, "200m")
  end)
end)
