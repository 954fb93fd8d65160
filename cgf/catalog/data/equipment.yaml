# Equipment. The figures are notional or public: plausible against one another, and no measure of the real thing.
# DIS types are from SISO-REF-010. Of several that are equally near to an unknown type, the first is used.
equipment:
  # Tanks
  - name: M1A2
    role: tank
    dis: 1.1.225.1.1.3.0
    motion: tracked
    length: 7.9 m
    width: 3.7 m
    height: 2.4 m
    speed: 67 km/h
    cruise: 35 km/h
    reverse: 30 km/h
    acceleration: 1.5 m/s2
    turn_rate: 35 deg/s
    range: 420 km
    armor: heavy
    front: 40%
    partial: 40%
    traverse: 40 deg/s
    radio: 20 km
    smoke: 2
    sensors: [{band: visual, range: 3.5 km}, {band: thermal, range: 4 km}]
    weapons:
      - {weapon: 120mm APFSDS, rounds: 26}
      - {weapon: 120mm HEAT, rounds: 16}
      - {weapon: M240 MG, rounds: 600}
      - {weapon: 12.7mm MG, rounds: 110}

  - name: T-72B
    like: M1A2
    dis: 1.1.222.1.2.6.0
    length: 6.9 m
    width: 3.6 m
    height: 2.2 m
    speed: 60 km/h
    reverse: 5 km/h
    acceleration: 1.2 m/s2
    range: 500 km
    front: 55%
    partial: 25%
    traverse: 24 deg/s
    sensors: [{band: visual, range: 3.5 km}, {band: thermal, range: 3.6 km}]
    weapons:
      - {weapon: 125mm APFSDS, rounds: 24}
      - {weapon: 125mm HEAT, rounds: 20}
      - {weapon: PKT MG, rounds: 200}

  # Infantry carriers and scouts
  - name: M2A3
    role: ifv
    dis: 1.1.225.2.1.9.0
    motion: tracked
    length: 6.6 m
    width: 3.3 m
    height: 3 m
    speed: 61 km/h
    cruise: 35 km/h
    reverse: 18 km/h
    acceleration: 1.4 m/s2
    turn_rate: 40 deg/s
    range: 400 km
    armor: light
    front: 75%
    partial: 30%
    traverse: 60 deg/s
    radio: 20 km
    seats: 7
    smoke: 2
    sensors: [{band: visual, range: 3.5 km}, {band: thermal, range: 4 km}]
    weapons:
      - {weapon: 25mm AP, rounds: 180}
      - {weapon: TOW 2A, rounds: 7}
      - {weapon: M240 MG, rounds: 220}

  - name: BMP-2
    like: M2A3
    dis: 1.1.222.2.2.1.0
    motion: amphibious
    length: 6.7 m
    width: 3.2 m
    height: 2.5 m
    speed: 65 km/h
    reverse: 10 km/h
    range: 600 km
    front: 85%
    traverse: 35 deg/s
    sensors: [{band: visual, range: 3.5 km}, {band: thermal, range: 2.5 km}]
    weapons:
      - {weapon: 30mm AP, rounds: 100}
      - {weapon: AT-5, rounds: 4}
      - {weapon: PKT MG, rounds: 200}

  - name: M1126
    role: apc
    dis: 1.1.225.2.5.19.0
    motion: wheeled
    length: 7 m
    width: 2.7 m
    height: 2.6 m
    speed: 97 km/h
    cruise: 50 km/h
    reverse: 15 km/h
    acceleration: 1.5 m/s2
    turn_rate: 25 deg/s
    range: 500 km
    armor: light
    front: 90%
    partial: 30%
    traverse: 60 deg/s
    radio: 20 km
    seats: 9
    smoke: 2
    sensors: [{band: visual, range: 3 km}, {band: thermal, range: 2.5 km}]
    weapons:
      - {weapon: 12.7mm MG, rounds: 250}

  - name: BTR-80
    like: M1126
    dis: 1.1.222.2.13.1.0
    length: 7.7 m
    width: 2.9 m
    height: 2.4 m
    speed: 80 km/h
    range: 600 km
    traverse: 25 deg/s
    seats: 7
    sensors: [{band: visual, range: 3 km}]
    weapons:
      - {weapon: 14.5mm MG, rounds: 60}
      - {weapon: PKT MG, rounds: 200}

  - name: M3A3
    like: M2A3
    role: scout
    dis: 1.1.225.2.1.10.0
    radio: 35 km
    seats: 2
    sensors: [{band: visual, range: 4.5 km}, {band: thermal, range: 5 km}]
    weapons:
      - {weapon: 25mm AP, rounds: 300}
      - {weapon: TOW 2A, rounds: 12}
      - {weapon: M240 MG, rounds: 400}

  - name: BRDM-2
    like: BTR-80
    role: scout
    dis: 1.1.222.2.4.6.0
    length: 5.8 m
    width: 2.4 m
    height: 2.3 m
    speed: 95 km/h
    range: 750 km
    radio: 35 km
    seats: 2
    sensors: [{band: visual, range: 4.5 km}, {band: thermal, range: 3 km}]

  # Transport, supply and engineers
  - name: M1083
    role: truck
    dis: 1.1.225.7.12.8.0
    motion: wheeled
    length: 7 m
    width: 2.4 m
    height: 2.8 m
    speed: 90 km/h
    cruise: 45 km/h
    reverse: 10 km/h
    acceleration: 1 m/s2
    turn_rate: 25 deg/s
    range: 480 km
    armor: soft
    partial: 30%
    radio: 15 km
    seats: 18
    sensors: [{band: visual, range: 2 km}]

  - name: Ural-4320
    like: M1083
    dis: 1.1.222.7.11.0.0
    length: 7.4 m
    width: 2.5 m
    height: 2.9 m
    speed: 82 km/h
    range: 800 km
    seats: 24

  - name: M977
    like: M1083
    role: supply
    dis: 1.1.225.7.19.1.0
    length: 10.2 m
    width: 2.4 m
    height: 2.8 m
    seats: 0
    supplies: 14
    repairs: true

  - name: KamAZ-4310
    like: M977
    dis: 1.1.222.7.10.0.0
    length: 7.7 m
    width: 2.5 m
    height: 3.1 m
    supplies: 10

  - name: M1150
    like: M1A2
    role: engineer
    dis: 1.1.225.3.31.0.0
    cruise: 30 km/h
    breaches: true
    sensors: [{band: visual, range: 2.5 km}]
    weapons:
      - {weapon: 12.7mm MG, rounds: 110}

  - name: IMR-2
    like: T-72B
    role: engineer
    dis: 1.1.222.3.3.1.0
    height: 3 m
    cruise: 30 km/h
    breaches: true
    sensors: [{band: visual, range: 2.5 km}]
    weapons:
      - {weapon: PKT MG, rounds: 200}

  # Artillery and mortars
  - name: M109A6
    role: howitzer
    dis: 1.1.225.4.3.7.0
    motion: tracked
    length: 6.8 m
    width: 3.2 m
    height: 3.3 m
    speed: 60 km/h
    cruise: 30 km/h
    reverse: 11 km/h
    acceleration: 1 m/s2
    turn_rate: 30 deg/s
    range: 340 km
    armor: light
    partial: 30%
    traverse: 11 deg/s
    radio: 35 km
    sensors: [{band: visual, range: 2.5 km}]
    weapons:
      - {weapon: 155mm HE, rounds: 39}
      - {weapon: 12.7mm MG, rounds: 60}

  - name: 2S19
    like: M109A6
    dis: 1.1.222.4.26.0.0
    length: 7.2 m
    width: 3.4 m
    height: 3 m
    range: 500 km
    smoke: 1
    weapons:
      - {weapon: 152mm HE, rounds: 50}
      - {weapon: PKT MG, rounds: 60}

  - name: M1064A3
    like: M109A6
    role: mortar
    dis: 1.1.225.2.9.6.0
    length: 5.3 m
    width: 2.7 m
    height: 2.3 m
    range: 480 km
    traverse: 20 deg/s
    radio: 20 km
    weapons:
      - {weapon: M933 mortar HE, rounds: 69}
      - {weapon: 12.7mm MG, rounds: 100}

  - name: 2S9
    like: M1064A3
    dis: 1.1.222.4.27.0.0
    motion: amphibious
    length: 6 m
    width: 2.6 m
    height: 2.3 m
    weapons:
      - {weapon: OF-843 mortar HE, rounds: 50}

  # Air defence. A launcher carries its battery's radar.
  - name: Patriot
    role: sam
    dis: 1.1.225.28.2.2.2
    motion: wheeled
    length: 10.5 m
    width: 2.9 m
    height: 4 m
    speed: 70 km/h
    cruise: 35 km/h
    reverse: 5 km/h
    acceleration: 0.7 m/s2
    turn_rate: 15 deg/s
    range: 480 km
    armor: soft
    partial: 40%
    radio: 60 km
    sensors: [{band: visual, range: 2 km}, {band: radar, range: 100 km, detects: air}]
    weapons:
      - {weapon: PAC-2, rounds: 4}

  - name: SA-15
    like: M109A6
    role: sam
    dis: 1.1.222.28.10.2.0
    length: 7.5 m
    width: 3.3 m
    height: 4.1 m
    range: 500 km
    traverse: 60 deg/s
    sensors: [{band: visual, range: 3 km}, {band: radar, range: 25 km, detects: air}]
    weapons:
      - {weapon: SA-15 missile, rounds: 8}

  - name: Avenger
    like: M1083
    role: shorad
    dis: 1.1.225.28.5.4.0
    length: 5 m
    width: 2.2 m
    height: 2.6 m
    acceleration: 1.8 m/s2
    traverse: 60 deg/s
    seats: 0
    sensors: [{band: visual, range: 3 km}, {band: thermal, range: 6 km, detects: air}]
    weapons:
      - {weapon: Stinger, rounds: 8}
      - {weapon: 12.7mm MG, rounds: 25}

  - name: ZSU-23-4
    like: SA-15
    role: shorad
    dis: 1.1.222.28.12.1.0
    length: 6.5 m
    width: 3.1 m
    height: 2.6 m
    speed: 50 km/h
    traverse: 70 deg/s
    radio: 20 km
    sensors: [{band: visual, range: 3 km}, {band: radar, range: 12 km, detects: air}]
    weapons:
      - {weapon: 23mm quad, rounds: 50}

  # Helicopters
  - name: AH-64D
    role: attack-helicopter
    dis: 1.2.225.20.1.4.0
    motion: rotor
    length: 15 m
    width: 5.2 m
    height: 4.6 m
    speed: 280 km/h
    cruise: 200 km/h
    reverse: 40 km/h
    acceleration: 3 m/s2
    turn_rate: 30 deg/s
    bank: 45 deg
    climb: 11 m/s
    altitude: 50 m
    range: 480 km
    armor: helicopter
    partial: 20%
    traverse: 60 deg/s
    radio: 60 km
    sensors: [{band: visual, range: 5 km}, {band: thermal, range: 7 km}, {band: radar, range: 8 km}]
    weapons:
      - {weapon: Hellfire, rounds: 16}
      - {weapon: 30mm chain gun, rounds: 120}

  - name: Mi-24P
    like: AH-64D
    dis: 1.2.222.20.2.6.0
    length: 17.5 m
    width: 6.5 m
    height: 4.4 m
    speed: 320 km/h
    cruise: 220 km/h
    turn_rate: 22 deg/s
    range: 450 km
    seats: 8
    sensors: [{band: visual, range: 5.5 km}, {band: thermal, range: 4 km}]
    weapons:
      - {weapon: AT-6, rounds: 8}
      - {weapon: 30mm AP, rounds: 50}

  - name: UH-60L
    like: AH-64D
    role: transport-helicopter
    dis: 1.2.225.21.2.2.0
    length: 15.3 m
    width: 2.4 m
    height: 3.8 m
    cruise: 220 km/h
    bank: 35 deg
    climb: 8 m/s
    altitude: 80 m
    range: 580 km
    traverse: 0
    seats: 11
    sensors: [{band: visual, range: 4 km}]
    weapons: []

  - name: Mi-8
    like: UH-60L
    dis: 1.2.222.21.1.1.0
    length: 18.2 m
    width: 2.5 m
    height: 4.8 m
    speed: 250 km/h
    cruise: 200 km/h
    turn_rate: 20 deg/s
    seats: 24

  # Aeroplanes
  - name: F-16C
    role: fighter
    dis: 1.2.225.1.3.3.0
    motion: fixed-wing
    length: 15.1 m
    width: 10 m
    height: 4.9 m
    speed: 1500 km/h
    cruise: 850 km/h
    stall: 280 km/h
    acceleration: 7 m/s2
    bank: 78 deg
    climb: 150 m/s
    altitude: 4000 m
    range: 2000 km
    armor: aeroplane
    radio: 250 km
    sensors: [{band: visual, range: 6 km}, {band: radar, range: 80 km, sector: 120 deg, detects: [air, sea]}]
    weapons:
      - {weapon: AIM-120C, rounds: 4}
      - {weapon: AIM-9M, rounds: 2}

  - name: Su-27
    like: F-16C
    dis: 1.2.222.1.3.2.0
    length: 21.9 m
    width: 14.7 m
    height: 5.9 m
    range: 3000 km
    weapons:
      - {weapon: AA-10, rounds: 6}
      - {weapon: AA-11, rounds: 4}

  - name: MQ-9A
    role: uav
    dis: 1.2.225.50.34.1.0
    motion: fixed-wing
    length: 11 m
    width: 20 m
    height: 3.8 m
    speed: 440 km/h
    cruise: 280 km/h
    stall: 130 km/h
    acceleration: 2 m/s2
    bank: 30 deg
    climb: 8 m/s
    altitude: 3000 m
    range: 5000 km
    armor: aeroplane
    radio: 250 km
    sensors: [{band: visual, range: 8 km}, {band: thermal, range: 9 km}]
    weapons:
      - {weapon: Hellfire, rounds: 4}

  - name: Orlan-10
    like: MQ-9A
    dis: 1.2.222.50.4.1.0
    length: 1.8 m
    width: 3.1 m
    height: 0.5 m
    speed: 150 km/h
    cruise: 100 km/h
    stall: 65 km/h
    climb: 4 m/s
    altitude: 1000 m
    range: 1000 km
    radio: 120 km
    sensors: [{band: visual, range: 4 km}, {band: thermal, range: 3 km}]
    weapons: []

  # Ships
  - name: DDG-51
    role: warship
    dis: 1.3.225.4.1.1.0
    motion: ship
    length: 154 m
    width: 20 m
    height: 30 m
    speed: 31 kt
    cruise: 18 kt
    reverse: 6 kt
    acceleration: 0.15 m/s2
    turn_rate: 2 deg/s
    range: 8000 km
    armor: vessel
    partial: 60%
    radio: 250 km
    sensors: [{band: visual, range: 6 km}, {band: thermal, range: 8 km}, {band: radar, range: 150 km, detects: [air, sea]}]
    weapons:
      - {weapon: Harpoon, rounds: 8}
      - {weapon: SM-2, rounds: 60}
      - {weapon: 127mm naval gun, rounds: 600}

  - name: Sovremenny
    like: DDG-51
    dis: 1.3.222.4.2.1.0
    length: 156 m
    width: 17 m
    height: 30 m
    speed: 32 kt
    sensors: [{band: visual, range: 6 km}, {band: thermal, range: 8 km}, {band: radar, range: 120 km, detects: [air, sea]}]
    weapons:
      - {weapon: SS-N-22, rounds: 8}
      - {weapon: SA-N-7, rounds: 48}
      - {weapon: 130mm naval gun, rounds: 1000}

  # Soldiers
  - name: blue-rifleman
    role: rifleman
    dis: 3.1.225.11.5.42.0
    motion: foot
    length: 0.4 m
    width: 0.6 m
    height: 1.8 m
    speed: 10 km/h
    cruise: 5 km/h
    reverse: 3 km/h
    acceleration: 3 m/s2
    turn_rate: 180 deg/s
    armor: personnel
    radio: 5 km
    smoke: 1
    sensors: [{band: visual, range: 2 km}, {band: thermal, range: 600 m}]
    weapons:
      - {weapon: 5.56mm rifle, rounds: 70}

  - name: red-rifleman
    like: blue-rifleman
    dis: 3.1.222.11.5.10.0
    weapons:
      - {weapon: 5.45mm rifle, rounds: 70}

  - name: blue-at-soldier
    like: blue-rifleman
    role: at-soldier
    dis: 3.1.225.11.50.60.0
    sensors: [{band: visual, range: 2.5 km}, {band: thermal, range: 3 km}]
    weapons:
      - {weapon: Javelin, rounds: 2}
      - {weapon: 5.56mm rifle, rounds: 40}

  - name: red-at-soldier
    like: red-rifleman
    role: at-soldier
    dis: 3.1.222.11.45.110.0
    weapons:
      - {weapon: PG-7VL, rounds: 4}
      - {weapon: 5.45mm rifle, rounds: 40}

  - name: blue-manpads-soldier
    like: blue-rifleman
    role: manpads-soldier
    dis: 3.1.225.11.85.2.0
    sensors: [{band: visual, range: 2 km}, {band: visual, range: 5 km, detects: air}]
    weapons:
      - {weapon: Stinger, rounds: 2}
      - {weapon: 5.56mm rifle, rounds: 40}

  - name: red-manpads-soldier
    like: blue-manpads-soldier
    dis: 3.1.222.11.85.22.0
    weapons:
      - {weapon: SA-18, rounds: 2}
      - {weapon: 5.45mm rifle, rounds: 40}

  # Civilians
  - name: civilian-car
    like: M1083
    role: civilian
    dis: 1.1.0.81.10.0.0
    length: 4.4 m
    width: 1.8 m
    height: 1.5 m
    speed: 120 km/h
    cruise: 60 km/h
    acceleration: 2.5 m/s2
    turn_rate: 40 deg/s
    range: 700 km
    seats: 4
    sensors: [{band: visual, range: 1 km}]

  - name: civilian
    like: blue-rifleman
    role: civilian
    dis: 3.1.0.130.0.0.0
    cruise: 4 km/h
    smoke: 0
    sensors: [{band: visual, range: 1 km}]
    weapons: []
