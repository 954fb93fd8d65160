local function battery(params)
  return { name = "Guns", type = "red-mortar-platoon", at = point(0, -5000), doctrine = "fire-support", params = params }
end

test("it fires its planned targets on the signal, and then moves", function()
  simulate {
    duration = "9m", seeds = 2,
    triggers = { { name = "go", when = "2m", ["then"] = { { signal = "fire" } } } },
    red = { battery { targets = { point(0, 0), point(500, 0) }, on_call = true, rounds = 3 } },
  }:each(function(run)
    local guns = run:of "Guns"
    expect(guns:first "fired", "its first round"):above(120)
    expect(guns:shots(), "the rounds of four guns on two targets"):is(24)
    expect(guns:position():distance_to(guns:position(0)), "how far it moved"):about(400, 100)
  end)
end)

test("it shells what a sibling reports, but not close to friends", function()
  local function observed_from(post)
    return simulate {
      duration = "6m", seeds = 3,
      red = { { name = "Group", at = point(0, -5000), units = { battery {}, { name = "Observer", type = "Ural-4320", at = post } } } },
      blue = { { name = "Park", type = "M1083", count = 3, at = point(0, 0) } },
    }
  end
  observed_from(point(0, -900)):each(function(run) expect(run:of "Guns":shots(), "its rounds"):at_least(16) end)
  observed_from(point(0, -300)):each(function(run) expect(run:of "Guns":shots(), "its rounds"):is(0) end)
end)
