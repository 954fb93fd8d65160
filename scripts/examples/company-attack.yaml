# The demo. Shows: a company commander's attack, a prepared defence, a minefield, mortars on call, and a reserve that a trigger commits.
format: 1
name: Company attack
description: >
  A Blue company of tanks and mechanised infantry attacks the hill above the Wetherton to Barwick road.
  Red is dug in there behind a minefield, and holds a tank platoon in reserve.
seed: 1
duration: 25m
terrain:
  generate: {center: "50.0, 11.55", size: 12km, seed: 3}

graphics:
  - {name: OBJ WOLF, area: ["50.0085, 11.5510", "50.0085, 11.5630", "50.0020, 11.5630", "50.0020, 11.5510"]}
  - {name: AA NORTH, point: "50.0330, 11.5480"}
  - {name: FUP, point: "50.0225, 11.5430"} # the assault forms up here, in ground that the hill cannot see
  - {name: PL AMBER, line: ["50.0160, 11.5250", "50.0160, 11.5850"]}
  - {name: RP 1, point: "49.9985, 11.5680"}

obstacles:
  # Blue learns of it by striking a mine, and then goes round.
  - {name: Minefield 1, kind: minefield, line: ["50.0100, 11.5470", "50.0115, 11.5510", "50.0110, 11.5590"], width: 60m, known_to: Red}

sides:
  - name: Blue
    force: friendly
    heading: 170
    units:
      # The commander picks one platoon to support by fire, and assaults with the rest. Without `via` it finds its own flank.
      - name: A Coy
        at: AA NORTH
        doctrine: company
        params: {mission: attack, objective: OBJ WOLF, via: FUP}
        units:
          - {name: 1 Plt, type: blue-tank-platoon}
          - {name: 2 Plt, type: blue-tank-platoon}
          - {name: 3 Plt, type: blue-mech-platoon}
          - {name: 4 Plt, type: blue-mech-platoon}
      - name: Scouts
        type: blue-scout-section
        at: "50.0235, 11.5380"
        posture: hull-down
        roe: return
        plan:
          - call_for_fire: {at: OBJ WOLF, rounds: 10}
            if_failed: next
          - {doctrine: reconnoitre, params: {target: OBJ WOLF}, if_failed: next}
          - {doctrine: defend, params: {facing: OBJ WOLF}}
      - {name: Mortars, type: blue-mortar-section, at: "50.0365, 11.5340", doctrine: fire-support}

  - name: Red
    force: opposing
    heading: 350
    skill: veteran
    units:
      # Firing gives a position away, and Blue's guns reach further. So the main position lets Blue come close.
      - name: 1 Mech Plt
        type: red-mech-platoon
        at: "50.0065, 11.5560"
        mounted: false
        formation: line
        posture: dug-in
        doctrine: defend
        params: {facing: AA NORTH, open_at: 1600m}
      - name: 2 Tank Plt
        type: red-tank-platoon
        count: 4
        at: "50.0070, 11.5610"
        posture: dug-in
        doctrine: defend
        params: {facing: AA NORTH, open_at: 1800m, fallback: RP 1, break_at: 25%}
      - {name: AT Team, type: red-at-team, at: "50.0080, 11.5530", posture: dug-in, doctrine: defend, params: {facing: AA NORTH}}
      # The outpost opens with missiles at long range, and falls back when it has lost one.
      - name: Outpost
        type: BMP-2
        count: 2
        at: "50.0156, 11.5649"
        posture: dug-in
        doctrine: defend
        params: {facing: AA NORTH, fallback: RP 1}
      - {name: Mortars, type: red-mortar-section, at: "49.9965, 11.5760", doctrine: fire-support}
      - {name: Reserve, type: red-tank-platoon, count: 4, at: "49.9960, 11.5560", reserve: true}

triggers:
  - name: Commit the reserve
    when: {unit: A Coy, crosses: PL AMBER}
    then:
      - reinforce: Reserve
      - order: {unit: Reserve, doctrine: defend, params: {position: "50.0040, 11.5570", facing: PL AMBER}}

objectives:
  - name: Seize OBJ WOLF
    side: Blue
    achieve: {unit: A Coy, holds: OBJ WOLF, for: 1m}
    points: 2
    decisive: true
  - name: Wear down the attack
    side: Red
    achieve: {unit: A Coy, losses: 40%}
    decisive: true
