return doctrine {
  initial = "go",
  states = {
    go = { enter = function(unit) unit:move_to(unit.mem.nowhere.x) end },
  },
}
