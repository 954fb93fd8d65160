# Check this with:  opfor check scenario.yaml
# Run it with:      opfor run scenario.yaml --speed max
format: 1
name: Raid on the road
description: A Red tank platoon waits for a Blue supply column, strikes, and slips away.
seed: 1
duration: 15m

terrain:
  # A plain with a road and a wood. Without "flat" it has hills, rivers and villages; or give elevation files in its place.
  generate: {center: "50.0, 11.55", size: 10km, flat: true}
  features:
    - {kind: road, line: ROUTE IRON}
    - {kind: wood, area: ["50.0108, 11.544", "50.0108, 11.556", "50.0140, 11.556", "50.0140, 11.544"]}

graphics:
  - {name: ROUTE IRON, line: ["50.0, 11.51", "50.0, 11.59"]}
  - {name: EA HAMMER, area: ["49.998, 11.544", "49.998, 11.556", "50.002, 11.556", "50.002, 11.544"]}
  - {name: RP 1, point: "50.019, 11.55"}

sides:
  - name: Red
    force: opposing
    units:
      - name: Raiders
        type: red-tank-platoon
        at: "50.0109, 11.55"
        heading: 180
        formation: line
        doctrine: raid.lua              # or one from the library: see opfor doctrine list
        params: {zone: EA HAMMER, fallback: RP 1}

  - name: Blue
    force: friendly
    units:
      - name: Column
        type: M1083
        count: 5
        at: "50.0, 11.515"
        heading: 90
        formation: column
        doctrine: convoy
        params: {route: ROUTE IRON}

objectives:
  - name: Stop the column
    side: Red
    achieve: {unit: Column, losses: 50%}
