format: 1
name: Ford ambush
seed: 7
duration: 70s
terrain:
  generate: {center: "50.0, 11.55", size: 3km, seed: 3, flat: true}
graphics:
  - {name: EA HAMMER, area: ["49.997, 11.5445", "50.003, 11.5445", "50.003, 11.552", "49.997, 11.552"]}
  - {name: RP 1, point: "50.004, 11.564"}
  - {name: PL AMBER, line: ["49.996, 11.543", "50.004, 11.543"]}
sides:
  - name: Red
    force: opposing
    units:
      - name: 1 Tank Plt
        type: T-72B
        count: 3
        at: "50.000, 11.560"
        heading: 270
        doctrine: ambush
        params: {zone: EA HAMMER, fallback: RP 1}
  - name: Blue
    force: friendly
    units:
      - name: 2 Plt
        type: M1A2
        count: 3
        at: "50.000, 11.542"
        heading: 90
        roe: return
        external: {markings: [A21, A22, A23]}
        plan:
          - move: {to: "50.000, 11.555", speed: 30km/h}
objectives:
  - {name: Stop the advance, side: Red, achieve: {unit: 2 Plt, losses: 50%}}
