duration: 1h
terrain:
  generate: {center: "50, 11", size: 4km, flat: true}
sides:
  - name: Blue
    force: friendly
    units:
      - {name: North, type: T-72B, at: "50.01, 11.004", heading: 0}
      - {name: East, type: T-72B, at: "49.995, 10.99", heading: 90}
