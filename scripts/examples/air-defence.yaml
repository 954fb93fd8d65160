# Shows: layered air defence, aircraft of each kind, new equipment in the scenario's own catalogue, and a raid timed by triggers.
format: 1
name: Air defence
description: >
  Red guards a supply depot by the Walden bridge with missiles, guns and shoulder-fired teams.
  Blue sends a drone to look, jets from the sea to strike, and then helicopters up the river valley.
duration: 15m
terrain:
  generate: {center: "56.0, 10.0", size: 50km, seed: 2, coast: true}
  area: ["55.92, 9.96", "56.17, 10.39"]

catalog:
  weapons:
    - {name: Maverick, like: Hellfire, homing: true, min_range: 1 km, range: 9 km, aim: 4s, reload: 4s, reliability: 80%}
  equipment:
    - name: F-16C strike
      like: F-16C
      sensors: [{band: visual, range: 6 km}, {band: thermal, range: 14 km}]
      weapons: [{weapon: Maverick, rounds: 4}]
  templates:
    - {name: strike-pair, echelon: section, type: F-16C strike, count: 2}

graphics:
  - {name: DEPOT, point: "56.0450, 10.0500"}
  - {name: IP NORTH, point: "56.1200, 10.2200"}
  - {name: IP SOUTH, point: "55.9800, 10.2400"}
  - {name: EGRESS, point: "56.0500, 10.3100"}
  - {name: VALLEY, line: ["56.0470, 10.1550", "56.0450, 10.1350"]}

sides:
  - name: Red
    force: opposing
    heading: east
    units:
      - name: Depot
        echelon: company
        at: DEPOT
        formation: line
        units:
          - {name: Stores, type: red-truck-platoon, at: DEPOT}
          - {name: Fuel, type: red-supply-platoon, at: "56.0425, 10.0560"}
      # Under one commander, each layer hears by radio of what the others see.
      - name: Air Defence
        echelon: battalion
        at: DEPOT
        doctrine: air-defence
        units:
          - {name: Missiles, type: SA-15, count: 2, at: "56.0360, 10.0700"}
          - {name: Guns, type: red-air-defence-section, at: "56.0480, 10.0750"}
          - {name: North Team, type: red-manpads-team, at: "56.0680, 10.1000"}
          - {name: South Team, type: red-manpads-team, at: "56.0380, 10.1150"}

  - name: Blue
    force: friendly
    heading: west
    units:
      - name: Drone
        type: MQ-9A
        at: "56.0700, 10.3000"
        plan:
          - move: "56.0600, 10.1800"
          - orbit: {at: DEPOT, radius: 7km, duration: 12m}
          - move: EGRESS
      # Reserves stay off the map until a trigger brings them on. Their plans start then.
      - name: Viper 1
        type: strike-pair
        at: "56.1600, 10.3400"
        altitude: 300m
        reserve: true
        plan:
          - move: {to: [IP NORTH, DEPOT], altitude: 300m}
          - move: {to: EGRESS, altitude: 100m}
          - orbit: {at: EGRESS, duration: 15m}
      - name: Viper 2
        type: strike-pair
        at: "55.9400, 10.3500"
        altitude: 300m
        reserve: true
        plan:
          - move: {to: [IP SOUTH, DEPOT], altitude: 300m}
          - move: {to: EGRESS, altitude: 100m}
          - orbit: {at: EGRESS, duration: 15m}
      - name: Gunships
        type: blue-attack-helicopter-pair
        at: "56.0580, 10.1750"
        reserve: true
        doctrine: helicopter-attack
        params: {objective: DEPOT, via: VALLEY}

triggers:
  - {name: Jets, when: 2m, then: [{reinforce: Viper 1}, {reinforce: Viper 2}]}
  - {name: Helicopters, when: {after: Jets}, delay: 2m, then: {reinforce: Gunships}}
  - {name: Raid destroyed, when: {unit: Blue, losses: 100%}, then: {end: no aircraft is left}}

objectives:
  - {name: Keep the depot, side: Red, prevent: {unit: Depot, losses: 50%}, points: 2}
  - {name: Make the raid pay, side: Red, achieve: {unit: Blue, losses: 50%}}
