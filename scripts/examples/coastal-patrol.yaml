# Shows: ships, patrols at sea and ashore, dawn and mist, neutral shipping, and rules of engagement that a trigger changes.
format: 1
name: Coastal patrol
description: >
  At first light, Blue patrol boats guard a tanker at anchor off Claymere, among the fishing fleet.
  Red fast attack craft come up the coast behind Holstead point, and then dash for it.
duration: 30m
start: 2030-04-10 05:00
weather: {visibility: 4km, wind: {from: 60, speed: 12kt}}
terrain:
  generate: {center: "56.0, 10.0", size: 50km, seed: 2, coast: true}
  area: ["55.88, 10.10", "56.13, 10.38"]

# The catalogue has only destroyers, so small craft are made from them.
catalog:
  weapons:
    - {name: 57mm naval gun, like: 127mm naval gun, range: 4 km, aim: 8s, reload: 5s, dispersion: 2 mrad, kill: {vessel: 8%}, blast: 6 m}
    - {name: 30mm naval gun, like: 57mm naval gun, range: 3500 m, reload: 4s, dispersion: 3 mrad, kill: {vessel: 4%}, blast: 2 m}
  equipment:
    - name: patrol-boat
      like: DDG-51
      dis: 1.3.225.7.0.0.0
      length: 50 m
      width: 8 m
      height: 10 m
      speed: 32 kt
      cruise: 15 kt
      acceleration: 0.5 m/s2
      turn_rate: 6 deg/s
      radio: 50 km
      sensors: [{band: visual, range: 6 km}, {band: thermal, range: 6 km}, {band: radar, range: 12 km, detects: sea}]
      weapons: [{weapon: 57mm naval gun, rounds: 200}]
    - name: attack-craft
      like: patrol-boat
      dis: 1.3.222.7.0.0.0
      length: 30 m
      width: 6 m
      height: 6 m
      speed: 40 kt
      weapons: [{weapon: 30mm naval gun, rounds: 300}]
    - {name: tanker, like: DDG-51, role: supply, dis: 1.3.225.16.0.0.0, speed: 16 kt, cruise: 12 kt, weapons: [], sensors: [{band: visual, range: 6 km}]}
    - {name: trawler, like: patrol-boat, role: civilian, dis: 1.3.0.83.0.0.0, length: 20 m, speed: 11 kt, cruise: 6 kt, weapons: []}

graphics:
  - {name: ANCHORAGE, point: "56.0400, 10.2050"}
  - {name: BEAT, line: ["55.9950, 10.2150", "56.0050, 10.2600", "56.0350, 10.2400"]}
  - {name: EXCLUSION ZONE, area: ["56.0900, 10.1800", "56.0900, 10.3200", "55.9650, 10.3200", "55.9650, 10.1800"]}
  - {name: COAST ROAD, line: ["56.0310, 10.1800", "55.9930, 10.1800"]}
  - {name: FISHING GROUND, line: ["56.0750, 10.2300", "56.0850, 10.2800", "56.0600, 10.2900"]}
  - {name: LAIR, point: "55.9050, 10.2300"}
  - {name: POINT, point: "55.9250, 10.2400"}

sides:
  - name: Blue
    force: friendly
    units:
      - {name: Tanker, type: tanker, at: ANCHORAGE, heading: 60}
      - name: Patrol
        type: patrol-boat
        count: 2
        at: "56.0300, 10.2300"
        heading: south
        roe: return
        doctrine: patrol
        params: {route: BEAT}
      - name: Coast Watch
        type: blue-scout-section
        at: "56.0200, 10.1650"
        doctrine: patrol
        params: {route: COAST ROAD, pause: 3m}

  - name: Red
    force: opposing
    units:
      # A step that fails, as when a craft is crippled, would end the plan but for `if_failed`.
      - name: Raiders
        type: attack-craft
        count: 3
        at: LAIR
        heading: 30
        roe: return
        plan:
          - move: {to: POINT, speed: 30kt}
          - roe: free
          - move: {to: "56.0200, 10.2150", speed: 38kt, formation: wedge}
            until: {strength_below: 50%}
            if_failed: next
          - engage: {duration: 5m}
            until: {strength_below: 50%}
            if_failed: next
          - move: {to: [POINT, LAIR], speed: 38kt}
            if_failed: next
          - signal: raid over

  - name: Fishermen
    force: neutral
    units:
      - {name: Trawlers, type: trawler, count: 3, at: "56.0600, 10.2200", doctrine: patrol, params: {route: FISHING GROUND}}

triggers:
  - name: Zone violated
    when: {unit: Raiders, enters: EXCLUSION ZONE}
    then:
      - message: Red craft are inside the exclusion zone. The patrol may open fire.
      - order:
          unit: Patrol
          plan:
            - roe: free
            - engage: {duration: 15m, speed: 30kt}
              if_failed: next
            - {doctrine: defend, params: {position: "56.0300, 10.2150", facing: POINT}}
  - name: Raid over
    when: {any: [{signal: raid over}, {unit: Raiders, losses: 100%}]}
    delay: 30s
    then: {end: the raid is over}

objectives:
  - {name: Protect the tanker, side: Blue, prevent: {unit: Tanker, losses: 100%}, points: 2}
  - {name: Break up the raid, side: Blue, achieve: {unit: Raiders, losses: 60%}}
