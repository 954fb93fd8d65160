# Shows: a convoy with escorts, an ambush, mines, a reaction force that a signal calls out, and civilian traffic.
format: 1
name: Convoy ambush
description: >
  A Blue supply convoy drives the highway from Ashthorpe to Whitworth. Red infantry lie in wait in a copse north of Calcote.
  Blue must get most of its trucks through, and has a reaction force in Whitworth.
duration: 18m
start: 2030-09-14 07:30
terrain:
  generate: {center: "45.0, 25.0", size: 10km, seed: 5}
  features:
    - {kind: wood, area: COPSE} # drawn in, as cover within rocket range of the road

graphics:
  - {name: JUNCTION, point: "45.0134, 24.9943"}
  - {name: RELEASE POINT, point: "45.0197, 25.0456"}
  - {name: ROUTE IRON, line: ["45.0110, 24.9877", JUNCTION, "45.0125, 25.0100", "45.0150, 25.0376", RELEASE POINT]}
  - {name: PL SAFE, line: ["45.0400, 25.0330", "45.0000, 25.0330"]}
  - {name: KILL ZONE, area: ["45.0140, 25.0050", "45.0140, 25.0130", "45.0112, 25.0130", "45.0112, 25.0050"]}
  - {name: COPSE, area: ["45.0107, 25.0060", "45.0105, 25.0115", "45.0075, 25.0115", "45.0075, 25.0060"]}
  - {name: RALLY, point: "45.0030, 25.0080"}

obstacles:
  # Blue does not know of these until a vehicle strikes one. Those behind then leave the road to go round.
  - {name: Mines, kind: minefield, line: ["45.0130, 25.0120", "45.0121, 25.0120"], width: 20m, mines: 30, known_to: Red}

sides:
  - name: Blue
    force: friendly
    units:
      - name: Convoy
        echelon: company
        heading: 60
        formation: column
        spacing: 50m
        at: "45.0083, 24.9822"
        doctrine: convoy
        params: {route: ROUTE IRON, speed: 40km/h}
        units: # A column that is placed on a road starts along it.
          - {name: Lead Escort, type: M1126, count: 2, at: "45.0083, 24.9822"}
          - {name: Trucks, type: blue-truck-platoon, at: "45.0076, 24.9803"}
          - {name: Rear Escort, type: M1126, count: 2, at: "45.0048, 24.9738"}
      - name: Reaction Force
        type: blue-motor-platoon
        at: "45.0130, 25.0430"
        heading: west

  - name: Red
    force: opposing
    heading: north
    units:
      - name: Killer Group
        type: red-rifle-squad
        at: "45.0103, 25.0090"
        formation: line
        posture: dug-in
        doctrine: ambush
        params: {zone: KILL ZONE, fallback: RALLY, spring: 4, fight: 1m}
      - name: Fire Group
        type: BRDM-2
        count: 1
        at: "45.0103, 25.0105"
        posture: dug-in
        doctrine: ambush
        params: {zone: KILL ZONE, fallback: RALLY, spring: 4, fight: 1m}

  - name: Civilians
    force: neutral
    units:
      - name: Traffic
        at: "45.0012, 25.0065"
        doctrine: civilian-traffic
        params: {places: ["45.0012, 25.0065", "45.0118, 24.9780", "45.0340, 25.0125", "44.9855, 25.0275"]}
        units:
          - {name: Car 1, type: civilian-car}
          - {name: Car 2, type: civilian-car, at: "45.0118, 24.9780"}
          - {name: Car 3, type: civilian-car, at: "45.0340, 25.0125"}

triggers:
  # The convoy doctrine sends this signal when it is fired on.
  - name: Call out the reaction force
    when: {signal: ambushed}
    delay: 90s
    then:
      - message: The convoy reports an ambush on ROUTE IRON.
      - order: {unit: Reaction Force, doctrine: company, params: {objective: COPSE}}

objectives:
  - {name: Get the supplies through, side: Blue, achieve: {unit: Trucks, crosses: PL SAFE, count: 5}, points: 2}
  - {name: Get away, side: Red, prevent: {unit: Red, losses: 60%}}
