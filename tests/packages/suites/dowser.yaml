seed: seed.jsonl
