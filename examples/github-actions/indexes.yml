# For .github/workflows/ of a Node app that has Dowser's npm package among its devDependencies.
name: Indexes
on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci

      - name: Test, refusing queries that lack their index
        run: node_modules/.bin/dowser exec --require-indexes -- npm test

      - name: Review the indexes
        if: ${{ !cancelled() }}
        run: node_modules/.bin/dowser check --format sarif > dowser.sarif

      - name: Show the findings in the pull request
        if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: dowser.sarif
          category: dowser
