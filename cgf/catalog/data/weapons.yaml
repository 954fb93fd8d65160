# Weapons. The figures are notional: plausible against one another, and no measure of the real thing.
# DIS types are from SISO-REF-010. Of several that are equally near to an unknown type, the first is used.
weapons:
  # Tank guns
  - {name: 120mm APFSDS, dis: 2.2.225.2.13.2.0, range: 3 km, speed: 1550 m/s, aim: 4s, reload: 7s, dispersion: 0.45 mrad,
     kill: {light: 90%, heavy: 80%, helicopter: 90%}, suppression: 20%}
  - {name: 125mm APFSDS, like: 120mm APFSDS, dis: 2.2.222.2.11.5.0, range: 2.5 km, aim: 5s, reload: 9s, dispersion: 0.55 mrad,
     kill: {heavy: 70%}}
  - {name: 120mm HEAT, dis: 2.2.225.2.13.3.0, range: 2.5 km, speed: 950 m/s, aim: 4s, reload: 7s, dispersion: 0.55 mrad,
     kill: {personnel: 50%, soft: 95%, light: 95%, heavy: 45%, helicopter: 95%, vessel: 2%}, blast: 6 m, suppression: 50%}
  - {name: 125mm HEAT, like: 120mm HEAT, dis: 2.2.222.2.11.10.0, speed: 800 m/s, aim: 5s, reload: 9s, dispersion: 0.65 mrad}

  # Cannon and small arms: a shot is a burst
  - {name: 25mm AP, dis: 2.2.225.2.3.2.0, range: 2 km, speed: 1150 m/s, aim: 4s, reload: 4s, burst: 5, dispersion: 0.9 mrad,
     kill: {personnel: 70%, soft: 60%, light: 35%, helicopter: 30%}, suppression: 35%}
  - {name: 30mm AP, like: 25mm AP, dis: 2.2.222.2.2.1.0, speed: 850 m/s, aim: 5s, dispersion: 1.1 mrad}
  - {name: 12.7mm MG, dis: 2.1.225.2.2.5.0, range: 1.5 km, speed: 700 m/s, aim: 3s, reload: 4s, burst: 8, dispersion: 1.4 mrad,
     kill: {personnel: 80%, soft: 40%, light: 6%, helicopter: 12%}, suppression: 30%}
  - {name: 14.5mm MG, like: 12.7mm MG, dis: 2.1.222.2.2.1.0, speed: 800 m/s, kill: {light: 10%}}
  - {name: 5.56mm rifle, dis: 2.8.225.2.1.5.0, range: 400 m, speed: 750 m/s, aim: 3s, reload: 5s, burst: 3, dispersion: 4 mrad,
     kill: {personnel: 60%, soft: 5%}, suppression: 10%}
  - {name: 5.45mm rifle, like: 5.56mm rifle, dis: 2.8.222.2.1.2.0}
  - {name: M240 MG, dis: 2.8.225.2.2.5.0, range: 900 m, speed: 650 m/s, aim: 3s, reload: 4s, burst: 10, dispersion: 1.8 mrad,
     kill: {personnel: 70%, soft: 15%}, suppression: 25%}
  - {name: PKT MG, like: M240 MG, dis: 2.8.222.2.2.4.0}
  - {name: 30mm chain gun, like: 30mm AP, dis: 2.2.225.2.4.0.0, range: 1.5 km, burst: 10, dispersion: 1.8 mrad}

  # Anti-tank
  - {name: TOW 2A, dis: 2.2.225.1.1.4.0, fire: guided, min_range: 65 m, range: 3750 m, speed: 190 m/s, aim: 8s, reload: 25s,
     reliability: 85%, kill: {light: 95%, heavy: 75%}, suppression: 30%}
  - {name: AT-5, like: TOW 2A, dis: 2.2.222.1.7.0.0, min_range: 75 m, range: 4 km, speed: 200 m/s, reload: 30s, reliability: 75%,
     kill: {heavy: 60%}}
  - {name: Hellfire, dis: 2.2.225.1.3.5.0, fire: guided, min_range: 500 m, range: 7 km, speed: 330 m/s, aim: 6s, reload: 12s,
     reliability: 90%, kill: {soft: 95%, light: 95%, heavy: 90%, vessel: 5%}, blast: 8 m, suppression: 40%}
  - {name: AT-6, like: Hellfire, dis: 2.2.222.1.8.0.0, min_range: 400 m, range: 5 km, reload: 15s, reliability: 80%, kill: {heavy: 65%}}
  - {name: Javelin, dis: 2.2.225.1.8.0.0, fire: guided, homing: true, min_range: 75 m, range: 2.5 km, speed: 150 m/s, aim: 12s,
     reload: 30s, reliability: 90%, kill: {light: 95%, heavy: 90%}, suppression: 30%}
  - {name: PG-7VL, dis: 2.2.222.2.27.1.0, min_range: 10 m, range: 300 m, speed: 200 m/s, aim: 5s, reload: 14s, dispersion: 4 mrad,
     kill: {soft: 90%, light: 75%, heavy: 35%}, blast: 3 m, suppression: 30%}

  # Artillery and mortars
  - {name: 155mm HE, dis: 2.9.225.2.14.2.0, fire: indirect, min_range: 2 km, range: 22 km, speed: 400 m/s, aim: 45s, reload: 15s,
     dispersion: 4 mrad, kill: {personnel: 90%, soft: 80%, light: 50%, heavy: 20%, vessel: 3%}, blast: 30 m, suppression: 70%, smoke: true}
  - {name: 152mm HE, like: 155mm HE, dis: 2.9.222.2.19.1.0, range: 24 km, reload: 12s, dispersion: 4.5 mrad}
  - {name: M933 mortar HE, dis: 2.9.225.2.11.1.0, fire: indirect, min_range: 200 m, range: 7.2 km, speed: 160 m/s, aim: 30s, reload: 8s,
     dispersion: 9 mrad, kill: {personnel: 90%, soft: 70%, light: 30%, heavy: 8%}, blast: 22 m, suppression: 60%, smoke: true}
  - {name: OF-843 mortar HE, like: M933 mortar HE, dis: 2.9.222.2.13.2.0}

  # Air defence
  - {name: Stinger, dis: 2.1.225.1.15.1.0, fire: guided, homing: true, min_range: 200 m, range: 4.8 km, speed: 600 m/s, aim: 6s,
     reload: 20s, reliability: 60%, kill: {helicopter: 70%, aeroplane: 50%}}
  - {name: SA-18, like: Stinger, dis: 2.1.222.1.30.0.0, min_range: 500 m, range: 5.2 km, speed: 570 m/s, reliability: 55%}
  - {name: PAC-2, dis: 2.1.225.1.16.1.0, fire: guided, min_range: 3 km, range: 70 km, speed: 1200 m/s, aim: 10s, reload: 10s,
     reliability: 80%, kill: {helicopter: 95%, aeroplane: 90%}}
  - {name: SA-15 missile, like: PAC-2, dis: 2.1.222.1.27.0.0, min_range: 1 km, range: 12 km, speed: 700 m/s, aim: 7s, reload: 6s,
     reliability: 75%, kill: {helicopter: 90%, aeroplane: 80%}}
  - {name: 23mm quad, dis: 2.1.222.2.3.5.0, range: 2.5 km, speed: 750 m/s, aim: 4s, reload: 3s, burst: 40, dispersion: 1.6 mrad,
     kill: {personnel: 80%, soft: 70%, light: 15%, helicopter: 50%, aeroplane: 35%}, suppression: 50%}

  # Air to air
  - {name: AIM-120C, dis: 2.1.225.1.2.3.0, fire: guided, homing: true, min_range: 2 km, range: 60 km, speed: 1000 m/s, aim: 5s,
     reload: 15s, reliability: 65%, kill: {helicopter: 95%, aeroplane: 90%}}
  - {name: AA-10, like: AIM-120C, dis: 2.1.222.1.10.1.0, homing: false, range: 50 km, reliability: 55%}
  - {name: AIM-9M, dis: 2.1.225.1.1.3.0, fire: guided, homing: true, min_range: 500 m, range: 10 km, speed: 750 m/s, aim: 3s,
     reload: 8s, reliability: 70%, kill: {helicopter: 90%, aeroplane: 80%}}
  - {name: AA-11, like: AIM-9M, dis: 2.1.222.1.11.1.0, range: 12 km}

  # Naval
  - {name: Harpoon, dis: 2.6.225.1.1.3.0, fire: guided, homing: true, min_range: 5 km, range: 120 km, speed: 240 m/s, aim: 30s,
     reload: 20s, reliability: 65%, kill: {vessel: 45%}}
  - {name: SS-N-22, like: Harpoon, dis: 2.6.222.1.13.1.0, min_range: 10 km, range: 100 km, speed: 750 m/s, kill: {vessel: 55%}}
  - {name: SM-2, like: PAC-2, dis: 2.1.225.1.27.1.4, speed: 1000 m/s, reload: 5s}
  - {name: SA-N-7, like: SM-2, dis: 2.1.222.1.37.0.0, range: 30 km, speed: 850 m/s, reload: 8s, reliability: 70%}
  - {name: 127mm naval gun, dis: 2.6.225.2.2.5.0, range: 15 km, speed: 600 m/s, aim: 12s, reload: 4s, dispersion: 1.5 mrad,
     kill: {personnel: 90%, soft: 90%, light: 70%, heavy: 25%, vessel: 4%}, blast: 20 m, suppression: 60%}
  - {name: 130mm naval gun, like: 127mm naval gun, dis: 2.6.222.2.10.2.0}
