return doctrine {
  initial = "missing",
  states = { go = {} },
}
