indexes:
- {kind: K, properties: [{name: a}, {name: b}, {name: t}]}
- {kind: K, properties: [{name: a}, {name: t}]}
- {kind: K, properties: [{name: b}, {name: t}]}
- {kind: K, properties: [{name: c}, {name: t}]}
- {kind: K, properties: [{name: d}, {name: t, direction: DESC}]}
