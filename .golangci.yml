version: "2"
run:
  tests: true
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [depguard, errorlint, unconvert, unparam, copyloopvar]
  exclusions:
    presets: [std-error-handling]
  settings:
    # A folder imports only folders on lower floors. Tests may import any floor.
    depguard:
      rules:
        terrain:
          files: ["**/terrain/**", "!$test"]
          deny:
            - {pkg: github.com/opfor/opfor/scripts}
            - &cgf {pkg: github.com/opfor/opfor/cgf}
            - &behavior {pkg: github.com/opfor/opfor/behavior}
            - &federate {pkg: github.com/opfor/opfor/federate}
            - &scenario {pkg: github.com/opfor/opfor/scenario}
            - &ui {pkg: github.com/opfor/opfor/ui}
        saving:
          files: ["!**/terrain/format/save/**"]
          deny: [{pkg: github.com/natefinch/atomic, desc: use terrain/format/save}]
        scripts:
          files: ["${base-path}/scripts/**", "!$test"]
          deny: [{pkg: github.com/opfor/opfor/terrain}, *cgf, *behavior, *federate, *scenario, *ui]
        cgf:
          files: ["**/cgf/**", "!$test"]
          deny: [*behavior, *federate, *scenario, *ui, {pkg: os, desc: the world does no I/O}, {pkg: net, desc: the world does no I/O}]
        behavior:
          files: ["**/behavior/**", "!$test"]
          deny: [*federate, *scenario, *ui]
        federate:
          files: ["**/federate/**", "!$test"]
          deny: [*behavior, *scenario, *ui]
        scenario:
          files: ["**/scenario/**", "!$test"]
          deny: [*ui]
        document:
          files: ["**/scenario/*.go", "!$test"]
          deny:
            - {pkg: github.com/opfor/opfor/scenario/exercise}
            - {pkg: github.com/opfor/opfor/scenario/recording}
            - {pkg: github.com/opfor/opfor/scenario/review}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
