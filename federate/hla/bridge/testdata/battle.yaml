# Twelve tanks a side close from 1.5 km, so neither side can fail to lose some.
duration: 1h
terrain:
  generate: {center: "50, 11", size: 4km, flat: true}
sides:
  - name: Red
    force: opposing
    units:
      - {name: Reds, type: T-72B, count: 12, at: "50.013, 11.0", heading: 180, formation: line, plan: [{move: {to: "50.008, 11.0"}}]}
  - name: Blue
    force: friendly
    units:
      - {name: Blues, type: T-72B, count: 12, at: "50.0, 11.0", formation: line, plan: [{move: {to: "50.005, 11.0"}}]}
