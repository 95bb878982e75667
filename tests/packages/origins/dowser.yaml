tables: notes.json
