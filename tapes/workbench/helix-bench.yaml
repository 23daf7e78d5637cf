skill: .
runtimes:
  stand-in-a: {command: [./stand-in.sh]}
  stand-in-b: {command: [./stand-in.sh]}
  stand-in-c: {command: [./stand-in.sh]}
release:
  runtimes: [stand-in-a, stand-in-b, stand-in-c]
