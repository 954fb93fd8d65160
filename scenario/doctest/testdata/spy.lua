-- Tries every way to learn of an enemy, and logs what each gives.

return doctrine {
  initial = "pry",
  states = {
    pry = {
      enter = function(unit)
        local ways = {
          contacts = function() return unit:contacts()[1] end,
          center = function() return unit:enemy_center() end,
          everywhere = function() return unit:enemies_in(unit:position():circle "50km") > 0 end,
          place = function() return place "Hidden" end,
          distance = function() return unit:distance_to "Hidden" end,
          follow = function() return unit:follow "Hidden" == nil end,
        }
        for way, try in pairs(ways) do
          local worked, found = pcall(try)
          if worked and found then unit:log(way) end
        end
      end,
      after = { "10s", to = "pry" },
    },
  },
}
