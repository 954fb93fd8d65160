# Shows: a large exercise in few lines. Templates bring the order of battle, and each battalion's doctrine commands all below it.
format: 1
name: Brigade attack
description: >
  A Red brigade attacks west between two rivers, to take the ridge in front of the Bramcombe crossroads.
  A Blue battalion group holds it, with its tanks in reserve.
duration: 1h
terrain:
  generate: {center: "51.0, 10.0", size: 24km, seed: 11}

graphics:
  # The position is a low ridge that looks east over the open ground before Marcote.
  - {name: RIDGE, area: ["51.0100, 9.9680", "51.0100, 9.9830", "50.9860, 9.9830", "50.9860, 9.9680"]}
  - {name: OBJ BEAR, point: "51.0040, 9.9760"}
  - {name: OBJ LYNX, point: "50.9910, 9.9760"}
  - {name: EA ANVIL, area: ["51.0100, 9.9900", "51.0100, 10.0200", "50.9850, 10.0200", "50.9850, 9.9900"]}
  - {name: PL GOLD, line: ["51.0250, 9.9950", "50.9650, 9.9950"]}
  - {name: GUN LINE, point: "51.0120, 10.0950"}

sides:
  - name: Red
    force: opposing
    heading: west
    units:
      # The brigade has no doctrine of its own: it passes reports round, and its orders are written here.
      - name: 7 Bde
        echelon: brigade
        at: "51.0000, 10.0650"
        units:
          - name: 1 Bn
            type: red-mech-battalion
            at: "51.0100, 10.0480"
            doctrine: battalion
            params: {mission: attack, objective: OBJ BEAR, flank: none}
          - name: 2 Bn
            type: red-mech-battalion
            at: "50.9820, 10.0480"
            doctrine: battalion
            params: {mission: attack, objective: OBJ LYNX, flank: none}
          - name: 3 Bn
            type: red-tank-battalion
            at: "50.9970, 10.0600"
            plan:
              - until: {signal: second echelon}
              - {doctrine: battalion, params: {mission: attack, objective: RIDGE, flank: none, scouting: 10s}}
          - name: Artillery
            type: red-artillery-battalion
            at: GUN LINE
            doctrine: fire-support
            params: {position: GUN LINE, targets: [OBJ BEAR, OBJ LYNX]}
          - {name: Air Defence, type: red-air-defence-section, at: "51.0020, 10.0500", doctrine: air-defence, params: {protect: 3 Bn}}
          - name: Helicopters
            type: red-attack-helicopter-pair
            at: "51.0200, 10.1200"
            altitude: 0m
            plan:
              - until: {signal: second echelon}
              - {label: sortie, doctrine: helicopter-attack, params: {objective: RIDGE}}
              - until: {signal: another sortie}
              - {resupply: Artillery/Supply, if_failed: next}
              - goto: sortie

  - name: Blue
    force: friendly
    heading: east
    units:
      - name: 1 Bn
        type: blue-mech-battalion
        at: "50.9980, 9.9770"
        doctrine: battalion
        params: {mission: defend, objective: RIDGE, facing: EA ANVIL}
        units:
          - {name: Tanks, type: blue-tank-company, at: "50.9980, 9.9550"}
          - {name: Guns, type: blue-artillery-battery, at: "50.9850, 9.8950"}
          - {name: Air Defence, type: blue-air-defence-section, at: "50.9980, 9.9600"}

triggers:
  - name: Commit the second echelon
    when: {any: [{unit: 7 Bde, crosses: PL GOLD, count: 20}, 6m]}
    then: {signal: {name: second echelon, to: Red}}
  - {name: Another sortie, manual: true, then: {signal: another sortie}}
  - {name: Red is spent, when: {unit: 7 Bde, losses: 55%}, then: {end: {reason: the attack is spent, winner: Blue}}}

objectives:
  - {name: Seize the ridge, side: Red, achieve: {unit: 7 Bde, holds: RIDGE, count: 10, for: 2m}, decisive: true}
  - {name: Break the battalion, side: Red, achieve: {unit: Blue, losses: 55%}, decisive: true}
