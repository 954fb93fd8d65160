-- Keeps a platoon on the move, between points up to 3 km apart that it can reach within its sector.
local function go(unit)
  local here = unit:position()
  for _ = 1, 12 do
    local to = here:offset(360 * math.random(), 1000 + 2000 * math.random())
    if unit.params.sector:contains(to) and unit:can_reach(to) then
      return unit:move_to(to)
    end
  end
  unit:wait "1s" -- and draw again
end

return doctrine {
  params = { sector = param.area "where to stay" },
  initial = "move",
  states = {
    move = { enter = go, on = { done = "move", failed = "move" } },
  },
}
