local country = { seed = 3, size = "14km" }
local hill = point(450, 600)

test("scouts go first, the mortars fire, and the companies take the objective", function()
  simulate {
    duration = "50m", seeds = 2, ground = country,
    red = { {
      name = "Bn", type = "red-tank-battalion", at = point(-100, 4800),
      heading = 170, doctrine = "battalion", params = { objective = hill },
    } },
    blue = { { name = "Plt", type = "blue-mech-platoon", at = hill, heading = 350, doctrine = "defend" } },
  }:each(function(run)
    local battalion = run:of "Bn"
    local began = battalion:entered "fight"
    expect(run:of "Scouts":position(began):distance_to(hill), "the scouts' range"):below(run:of "A Coy":position(began):distance_to(hill) - 500)
    expect(run:of "Mortars":first "fired", "the mortars' first round"):below(battalion:entered "consolidate")
    expect(run:of "Blue":losses(), "the defenders' losses"):at_least(4)
    expect(run:of "Red":first("alert", "stuck"), "when a unit was stuck"):is(nil)
  end)
end)

test("in defence the scouts screen the front, with two companies up and one back", function()
  simulate {
    duration = "14m", seeds = 1,
    red = { {
      name = "Bn", type = "red-tank-battalion", at = point(0, -500),
      doctrine = "battalion", params = { mission = "defend", objective = point(0, 0), facing = point(0, 5000) },
    } },
  }:each(function(run)
    expect(run:of "Scouts":position().y, "the scouts' northing"):above(1200)
    local up = 0
    for _, name in ipairs { "A Coy", "B Coy", "C Coy" } do
      if run:of(name):position().y > -500 then up = up + 1 end
    end
    expect(up, "the companies in the line"):is(2)
  end)
end)
