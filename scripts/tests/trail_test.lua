test("it keeps its distance behind the others", function()
  simulate {
    duration = "12m", seeds = 1,
    red = {
      { name = "Tanks", type = "red-tank-platoon", at = point(0, 0), plan = { { move = point(0, 3000) } } },
      { name = "Supply", type = "red-supply-platoon", at = point(0, -500), doctrine = "trail", params = { units = { "Tanks" }, distance = "600m" } },
    },
  }:each(function(run)
    expect(run:of "Supply":position():distance_to(run:of "Tanks":position()), "the gap"):above(550):below(950)
  end)
end)
