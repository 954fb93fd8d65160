# Shows: a commander's delay, a main body that a trigger brings on, guns on call, and a change of weather for the controller.
format: 1
name: Delay
description: >
  A Blue company team delays a Red battalion from the river at Oakwick back to the Fairbury pass.
  It must keep the pass for half an hour, and still be fit to fight.
duration: 30m
terrain:
  generate: {center: "52.0, 20.0", size: 14km, seed: 8}

graphics:
  # Each position is on a spur that looks east, and covers the way back from the one before.
  - {name: BP 1, point: "52.0215, 20.0045"}
  - {name: BP 2, point: "52.0135, 19.9880"}
  - {name: BP 3, point: "52.0062, 19.9700"}
  - {name: EA RIVER, area: ["52.0300, 20.0150", "52.0300, 20.0400", "52.0050, 20.0400", "52.0050, 20.0150"]}
  - {name: PL RIVER, line: ["52.0600, 20.0150", "52.0080, 20.0150", "51.9800, 20.0400"]}
  - {name: PASS, area: ["52.0110, 19.9600", "52.0110, 19.9730", "52.0030, 19.9730", "52.0030, 19.9600"]}

sides:
  - name: Blue
    force: friendly
    heading: east
    units:
      # The commander splits its platoons into two teams. One goes back only when the other is set to cover it.
      - name: Team B
        echelon: company
        at: BP 2
        doctrine: delay
        params: {positions: [BP 1, BP 2, BP 3], facing: EA RIVER, fight: 2m}
        units:
          - {name: 1 Plt, type: blue-tank-platoon, at: BP 1, posture: hull-down}
          - {name: 2 Plt, type: blue-tank-platoon, at: BP 2, posture: hull-down}
      - {name: Guns, type: blue-artillery-battery, at: "52.0420, 19.9550", doctrine: fire-support}

  - name: Red
    force: opposing
    heading: west
    units:
      - name: Advance Guard
        type: red-tank-company
        at: "52.0130, 20.0560"
        doctrine: company
        params: {mission: attack, objective: PASS, flank: none}
      - name: Main Body
        echelon: battalion
        at: "52.0180, 20.0600"
        reserve: true
        doctrine: battalion
        params: {mission: attack, objective: PASS}
        units:
          - {name: B Coy, type: red-tank-company}
          - {name: C Coy, type: red-mech-company}
          - {name: Mortars, type: red-mortar-platoon}

triggers:
  - name: Main body follows
    when: {any: [{unit: Advance Guard, crosses: PL RIVER}, {unit: Advance Guard, losses: 50%}, 8m]}
    then: {reinforce: Main Body}
  # For the controller, if Blue has it too easy: the long shots go.
  - {name: Valley mist, manual: true, then: {weather: {visibility: 600m}}}

objectives:
  - {name: Keep Red from the pass, side: Blue, prevent: {unit: Red, holds: PASS, count: 2}, points: 2, decisive: true}
  - {name: Stay fit to fight, side: Blue, prevent: {unit: Team B, losses: 70%}, points: 3}
