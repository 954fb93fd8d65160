format: 1
name: Company attack
seed: 1
duration: 30m
terrain:
  generate: {center: "50.0, 11.55", size: 12km, seed: 3}
sides:
  - {name: Red, force: opposing, units: [{name: T, type: red-tank-platoon, at: "50.0, 11.55"}]}
