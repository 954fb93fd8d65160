format: 1
name: Company attack
description: >
  A Blue company of tanks and mechanised infantry attacks the hill above the Wetherton to Barwick road.
  Red is dug in there behind a minefield, and holds a tank platoon in reserve.
seed: 1
duration: 20m
terrain:
  generate: {center: "50.0, 11.55", size: 12km, seed: 3}

graphics:
  - {name: OBJ WOLF, area: ["50.0085, 11.5510", "50.0085, 11.5630", "50.0020, 11.5630", "50.0020, 11.5510"]}
  - {name: AA NORTH, point: "50.0330, 11.5480"}
  - {name: PL AMBER, line: ["50.0160, 11.5250", "50.0160, 11.5850"]}
  - {name: RP 1, point: "49.9985, 11.5680"}

obstacles:
  - {name: Minefield 1, kind: minefield, line: ["50.0115, 11.5510", "50.0110, 11.5590"], width: 60m, known_to: Red}

sides:
  - name: Blue
    force: friendly
    heading: 170
    units:
      - name: A Coy
        at: AA NORTH
        doctrine: attack
        params: {objective: OBJ WOLF}
        units:
          - {name: 1 Plt, type: blue-tank-platoon}
          - {name: 2 Plt, type: blue-tank-platoon}
          - {name: 3 Plt, type: blue-mech-platoon}
          - {name: 4 Plt, type: blue-mech-platoon}
      - name: Scouts
        type: blue-scout-section
        at: "50.0270, 11.5390"
        plan:
          - occupy: {at: "50.0235, 11.5380", facing: OBJ WOLF}
          - call_for_fire: {at: OBJ WOLF, rounds: 10}
      - {name: Mortars, type: blue-mortar-section, at: "50.0400, 11.5480"}

  - name: Red
    force: opposing
    heading: 350
    units:
      - name: 1 Mech Plt
        type: red-mech-platoon
        at: "50.0065, 11.5560"
        mounted: false
        formation: line
        posture: dug-in
      - name: 2 Tank Plt
        type: red-tank-platoon
        at: "50.0070, 11.5610"
        posture: hull-down
        doctrine: defend
        params: {facing: AA NORTH, fallback: RP 1}
      - {name: AT Team, type: red-at-team, at: "50.0080, 11.5530", posture: dug-in}
      - name: Outpost
        type: red-scout-section
        at: "50.0105, 11.5740"
        doctrine: defend
        params: {facing: AA NORTH, fallback: RP 1}
      - {name: Mortars, type: red-mortar-section, at: "49.9930, 11.5640"}
      - {name: Reserve, type: red-tank-platoon, at: "49.9900, 11.5580", reserve: true}

triggers:
  - name: Commit the reserve
    when: {unit: A Coy, crosses: PL AMBER}
    then:
      - reinforce: Reserve
      - order: {unit: Reserve, doctrine: attack, params: {objective: OBJ WOLF}}

objectives:
  - name: Seize OBJ WOLF
    side: Blue
    achieve: {unit: A Coy, holds: OBJ WOLF, for: 1m}
    points: 2
  - name: Wear down the attack
    side: Red
    achieve: {unit: A Coy, losses: 50%}
