# Unit templates. Their make-up is notional, and simpler than any army's tables.
templates:
  # Red infantry
  - {name: red-rifle-squad, echelon: squad, type: red-rifleman, count: 6, members: [red-at-soldier]}
  - {name: red-mech-squad, echelon: squad, type: red-rifleman, count: 6, members: [red-at-soldier]}
  - {name: red-at-team, echelon: team, type: red-at-soldier, count: 2}
  - {name: red-manpads-team, echelon: team, type: red-manpads-soldier, count: 2}
  - name: red-rifle-platoon
    echelon: platoon
    units:
      - {name: 1 Sqd, type: red-rifle-squad}
      - {name: 2 Sqd, type: red-rifle-squad}
      - {name: 3 Sqd, type: red-rifle-squad}
  - name: red-rifle-company
    echelon: company
    units:
      - {name: 1 Plt, type: red-rifle-platoon}
      - {name: 2 Plt, type: red-rifle-platoon}
      - {name: 3 Plt, type: red-rifle-platoon}
      - {name: HQ, echelon: section, type: red-rifleman, count: 4}
  - name: red-rifle-battalion
    echelon: battalion
    units:
      - {name: A Coy, type: red-rifle-company}
      - {name: B Coy, type: red-rifle-company}
      - {name: C Coy, type: red-rifle-company}
      - {name: HQ, echelon: section, type: red-rifleman, count: 6}
      - {name: Mortars, type: red-mortar-platoon}
      - {name: Supply, type: red-supply-platoon}

  # Red infantry in fighting vehicles
  - name: red-mech-platoon
    echelon: platoon
    type: BMP-2
    count: 3
    units:
      - {name: 1 Sqd, type: red-mech-squad, mounted: true}
      - {name: 2 Sqd, type: red-mech-squad, mounted: true}
      - {name: 3 Sqd, type: red-mech-squad, mounted: true}
  - name: red-mech-company
    echelon: company
    units:
      - {name: 1 Plt, type: red-mech-platoon}
      - {name: 2 Plt, type: red-mech-platoon}
      - {name: 3 Plt, type: red-mech-platoon}
      - {name: HQ, echelon: section, type: BMP-2, count: 1}
  - name: red-mech-battalion
    echelon: battalion
    units:
      - {name: A Coy, type: red-mech-company}
      - {name: B Coy, type: red-mech-company}
      - {name: C Coy, type: red-mech-company}
      - {name: HQ, echelon: section, type: BMP-2, count: 1}
      - {name: Scouts, type: red-scout-platoon}
      - {name: Mortars, type: red-mortar-platoon}
      - {name: Supply, type: red-supply-platoon}

  # Red infantry in wheeled carriers
  - name: red-motor-platoon
    echelon: platoon
    type: BTR-80
    count: 3
    units:
      - {name: 1 Sqd, type: red-rifle-squad, mounted: true}
      - {name: 2 Sqd, type: red-rifle-squad, mounted: true}
      - {name: 3 Sqd, type: red-rifle-squad, mounted: true}
  - name: red-motor-company
    echelon: company
    units:
      - {name: 1 Plt, type: red-motor-platoon}
      - {name: 2 Plt, type: red-motor-platoon}
      - {name: 3 Plt, type: red-motor-platoon}
      - {name: HQ, echelon: section, type: BTR-80, count: 1}
  - name: red-motor-battalion
    echelon: battalion
    units:
      - {name: A Coy, type: red-motor-company}
      - {name: B Coy, type: red-motor-company}
      - {name: C Coy, type: red-motor-company}
      - {name: HQ, echelon: section, type: BTR-80, count: 1}
      - {name: Scouts, type: red-scout-platoon}
      - {name: Mortars, type: red-mortar-platoon}
      - {name: Supply, type: red-supply-platoon}

  # Red tanks
  - {name: red-tank-platoon, echelon: platoon, type: T-72B, count: 3}
  - name: red-tank-company
    echelon: company
    units:
      - {name: 1 Plt, type: red-tank-platoon}
      - {name: 2 Plt, type: red-tank-platoon}
      - {name: 3 Plt, type: red-tank-platoon}
      - {name: HQ, echelon: section, type: T-72B, count: 1}
  - name: red-tank-battalion
    echelon: battalion
    units:
      - {name: A Coy, type: red-tank-company}
      - {name: B Coy, type: red-tank-company}
      - {name: C Coy, type: red-tank-company}
      - {name: HQ, echelon: section, type: T-72B, count: 1}
      - {name: Scouts, type: red-scout-platoon}
      - {name: Mortars, type: red-mortar-platoon}
      - {name: Supply, type: red-supply-platoon}

  # Red support
  - {name: red-scout-section, echelon: section, type: BRDM-2, count: 2}
  - {name: red-scout-platoon, echelon: platoon, type: BRDM-2, count: 4}
  - {name: red-mortar-section, echelon: section, type: 2S9, count: 2}
  - {name: red-mortar-platoon, echelon: platoon, type: 2S9, count: 4}
  - {name: red-artillery-battery, echelon: company, type: 2S19, count: 6}
  - name: red-artillery-battalion
    echelon: battalion
    units:
      - {name: A Bty, type: red-artillery-battery}
      - {name: B Bty, type: red-artillery-battery}
      - {name: C Bty, type: red-artillery-battery}
      - {name: Supply, type: red-supply-platoon}
  - {name: red-air-defence-section, echelon: section, type: ZSU-23-4, count: 2}
  - {name: red-sam-battery, echelon: company, type: SA-15, count: 4}
  - {name: red-engineer-platoon, echelon: platoon, type: IMR-2, count: 2}
  - {name: red-supply-platoon, echelon: platoon, type: KamAZ-4310, count: 4}
  - {name: red-truck-platoon, echelon: platoon, type: Ural-4320, count: 10}
  - {name: red-attack-helicopter-pair, echelon: section, type: Mi-24P, count: 2}
  - {name: red-transport-helicopter-pair, echelon: section, type: Mi-8, count: 2}
  - {name: red-fighter-pair, echelon: section, type: Su-27, count: 2}

  # Blue infantry
  - {name: blue-rifle-squad, echelon: squad, type: blue-rifleman, count: 8, members: [blue-at-soldier]}
  - {name: blue-mech-squad, echelon: squad, type: blue-rifleman, count: 6, members: [blue-at-soldier]}
  - {name: blue-at-team, echelon: team, type: blue-at-soldier, count: 2}
  - {name: blue-manpads-team, echelon: team, type: blue-manpads-soldier, count: 2}
  - name: blue-rifle-platoon
    echelon: platoon
    units:
      - {name: 1 Sqd, type: blue-rifle-squad}
      - {name: 2 Sqd, type: blue-rifle-squad}
      - {name: 3 Sqd, type: blue-rifle-squad}
  - name: blue-rifle-company
    echelon: company
    units:
      - {name: 1 Plt, type: blue-rifle-platoon}
      - {name: 2 Plt, type: blue-rifle-platoon}
      - {name: 3 Plt, type: blue-rifle-platoon}
      - {name: HQ, echelon: section, type: blue-rifleman, count: 4}
  - name: blue-rifle-battalion
    echelon: battalion
    units:
      - {name: A Coy, type: blue-rifle-company}
      - {name: B Coy, type: blue-rifle-company}
      - {name: C Coy, type: blue-rifle-company}
      - {name: HQ, echelon: section, type: blue-rifleman, count: 6}
      - {name: Mortars, type: blue-mortar-platoon}
      - {name: Supply, type: blue-supply-platoon}

  # Blue infantry in fighting vehicles
  - name: blue-mech-platoon
    echelon: platoon
    type: M2A3
    count: 4
    units:
      - {name: 1 Sqd, type: blue-mech-squad, mounted: true}
      - {name: 2 Sqd, type: blue-mech-squad, mounted: true}
      - {name: 3 Sqd, type: blue-mech-squad, mounted: true}
  - name: blue-mech-company
    echelon: company
    units:
      - {name: 1 Plt, type: blue-mech-platoon}
      - {name: 2 Plt, type: blue-mech-platoon}
      - {name: 3 Plt, type: blue-mech-platoon}
      - {name: HQ, echelon: section, type: M2A3, count: 2}
  - name: blue-mech-battalion
    echelon: battalion
    units:
      - {name: A Coy, type: blue-mech-company}
      - {name: B Coy, type: blue-mech-company}
      - {name: C Coy, type: blue-mech-company}
      - {name: HQ, echelon: section, type: M2A3, count: 2}
      - {name: Scouts, type: blue-scout-platoon}
      - {name: Mortars, type: blue-mortar-platoon}
      - {name: Supply, type: blue-supply-platoon}

  # Blue infantry in wheeled carriers
  - name: blue-motor-platoon
    echelon: platoon
    type: M1126
    count: 4
    units:
      - {name: 1 Sqd, type: blue-rifle-squad, mounted: true}
      - {name: 2 Sqd, type: blue-rifle-squad, mounted: true}
      - {name: 3 Sqd, type: blue-rifle-squad, mounted: true}
  - name: blue-motor-company
    echelon: company
    units:
      - {name: 1 Plt, type: blue-motor-platoon}
      - {name: 2 Plt, type: blue-motor-platoon}
      - {name: 3 Plt, type: blue-motor-platoon}
      - {name: HQ, echelon: section, type: M1126, count: 2}
  - name: blue-motor-battalion
    echelon: battalion
    units:
      - {name: A Coy, type: blue-motor-company}
      - {name: B Coy, type: blue-motor-company}
      - {name: C Coy, type: blue-motor-company}
      - {name: HQ, echelon: section, type: M1126, count: 2}
      - {name: Scouts, type: blue-scout-platoon}
      - {name: Mortars, type: blue-mortar-platoon}
      - {name: Supply, type: blue-supply-platoon}

  # Blue tanks
  - {name: blue-tank-platoon, echelon: platoon, type: M1A2, count: 4}
  - name: blue-tank-company
    echelon: company
    units:
      - {name: 1 Plt, type: blue-tank-platoon}
      - {name: 2 Plt, type: blue-tank-platoon}
      - {name: 3 Plt, type: blue-tank-platoon}
      - {name: HQ, echelon: section, type: M1A2, count: 2}
  - name: blue-tank-battalion
    echelon: battalion
    units:
      - {name: A Coy, type: blue-tank-company}
      - {name: B Coy, type: blue-tank-company}
      - {name: C Coy, type: blue-tank-company}
      - {name: HQ, echelon: section, type: M1A2, count: 2}
      - {name: Scouts, type: blue-scout-platoon}
      - {name: Mortars, type: blue-mortar-platoon}
      - {name: Supply, type: blue-supply-platoon}

  # Blue support
  - {name: blue-scout-section, echelon: section, type: M3A3, count: 2}
  - {name: blue-scout-platoon, echelon: platoon, type: M3A3, count: 4}
  - {name: blue-mortar-section, echelon: section, type: M1064A3, count: 2}
  - {name: blue-mortar-platoon, echelon: platoon, type: M1064A3, count: 4}
  - {name: blue-artillery-battery, echelon: company, type: M109A6, count: 6}
  - name: blue-artillery-battalion
    echelon: battalion
    units:
      - {name: A Bty, type: blue-artillery-battery}
      - {name: B Bty, type: blue-artillery-battery}
      - {name: C Bty, type: blue-artillery-battery}
      - {name: Supply, type: blue-supply-platoon}
  - {name: blue-air-defence-section, echelon: section, type: Avenger, count: 2}
  - {name: blue-sam-battery, echelon: company, type: Patriot, count: 4}
  - {name: blue-engineer-platoon, echelon: platoon, type: M1150, count: 2}
  - {name: blue-supply-platoon, echelon: platoon, type: M977, count: 4}
  - {name: blue-truck-platoon, echelon: platoon, type: M1083, count: 10}
  - {name: blue-attack-helicopter-pair, echelon: section, type: AH-64D, count: 2}
  - {name: blue-transport-helicopter-pair, echelon: section, type: UH-60L, count: 2}
  - {name: blue-fighter-pair, echelon: section, type: F-16C, count: 2}
