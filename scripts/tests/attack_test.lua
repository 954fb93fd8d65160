local objective = point(0, 0)

local function company_attacks(flank)
  return simulate {
    duration = "28m", seeds = 40,
    triggers = { { name = "over", when = { unit = "Coy", enters = objective:circle(150) }, ["then"] = { { ["end"] = "taken" } } } },
    red = { {
      name = "Coy", type = "red-tank-company", at = point(0, -3000), heading = 0,
      doctrine = "attack", params = { objective = objective, flank = flank },
    } },
    blue = { { name = "Defenders", type = "T-72B", count = 3, at = objective, heading = 180, formation = "line", posture = "hull-down" } },
  }
end

local function losses(run) return run:of "Red":losses() end

test("a flanking attack loses less than a frontal one", function()
  expect(company_attacks "right":mean(losses), "the flanking attack's losses"):below(company_attacks "none":mean(losses))
end)

--- A company attacks an empty objective. Blue may be out there somewhere.
local function unopposed(blue)
  return simulate {
    duration = "22m", seeds = 2, ground = { flat = true, size = "12km" },
    features = { { kind = "wood", area = point(1500, 1200):circle(300) } },
    red = { {
      name = "Coy", type = "red-tank-company", at = point(0, -3000), heading = 0,
      doctrine = "attack", params = { objective = objective, flank = "best" },
    } },
    blue = blue,
  }
end

test("the support stays back until the assault has gone in from a flank, and then joins it", function()
  unopposed():each(function(run)
    local company, supporting = run:of "Coy", 0
    expect(company:states(), "the commander's states"):is "plan, deploy, fix, assault, finished"
    for _, name in ipairs { "1 Plt", "2 Plt", "3 Plt" } do
      local platoon = run:of(name)
      if platoon:entered "fire" then
        supporting = supporting + 1
        expect(platoon:position(company:entered "finished").y, "the support's northing"):below(-900)
      else
        expect(math.abs(platoon:position(company:entered "assault").x), "the assault's distance to the side"):above(1800)
      end
      expect(platoon:position(), name):near(objective, "450m")
    end
    expect(supporting, "the platoons in support"):is(1)
  end)
end)

test("it cannot learn of an enemy that nobody detected", function()
  local function orders(run)
    local all = {}
    for _, order in ipairs(run:of "Red":events "ordered") do table.insert(all, order.time .. " " .. order.unit .. " " .. order.text) end
    return all
  end
  local blind = {}
  local function enemy_at(place) return unopposed { { name = "Hidden", type = "blue-tank-platoon", at = place, roe = "hold" } } end
  enemy_at(point(5500, 5500)):each(function(run) blind[run.seed] = orders(run) end)
  enemy_at(point(1500, 1200)):each(function(run)
    expect(run:of "Red":first "detected", "Red's first contact"):is(nil)
    expect(orders(run), "Red's orders"):is(blind[run.seed])
  end)
end)

test("it does not wait long for a straggler", function()
  local crawler = { name = "crawler", like = "T-72B", speed = "2km/h", cruise = "2km/h" }
  simulate {
    duration = "24m", seeds = 1, catalog = { { equipment = { crawler } } },
    red = { {
      name = "Coy", at = point(0, -2000), doctrine = "attack", params = { objective = objective, flank = "right" },
      units = {
        { name = "Support", type = "T-72B", count = 3, at = point(-400, -2000) },
        { name = "Quick", type = "T-72B", count = 3, at = point(400, -2000) },
        { name = "Slow", type = "crawler", count = 3, at = point(0, -2000) },
      },
    } },
  }:each(function(run)
    expect(run:of "Coy":entered "fix" - run:of "Quick":entered "finished", "its wait"):about(180, 15)
    expect(run:of "Coy":state(), "its state"):is "finished"
  end)
end)

test("engineers breach a ditch that bars the way", function()
  simulate {
    duration = "40m", seeds = 1, ground = { flat = true, size = "6km" },
    obstacles = { { name = "Ditch", kind = "barrier", line = line { point(-3000, -400), point(3000, -400) } } },
    red = { {
      name = "Coy", at = point(0, -2000), doctrine = "attack", params = { objective = objective, flank = "none" },
      units = {
        { name = "1 Plt", type = "red-tank-platoon" }, { name = "2 Plt", type = "red-tank-platoon" },
        { name = "Sappers", type = "red-engineer-platoon" },
      },
    } },
  }:each(function(run) expect(run:of "Coy":states(), "the commander's states"):contains "review, breach, assault, finished" end)
end)
