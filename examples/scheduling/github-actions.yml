# For a repository that holds seeds.csv, nightly.sh, and saguru's source in the folder saguru-src.
name: nightly
on:
  schedule:
    - cron: "30 17 * * *"
  workflow_dispatch:
concurrency: nightly
permissions:
  contents: read
jobs:
  crawl:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install ./saguru-src
      # The store is saved only if the job succeeds, so records count as seen only once their feed is uploaded.
      - uses: actions/cache@v4
        with:
          path: saguru.db
          key: saguru-${{ github.run_id }}
          restore-keys: saguru-
      - name: Crawl
        run: ./nightly.sh -a search=brave || test $? -eq 3
        env:
          SAGURU_BRAVE_API_KEY: ${{ secrets.BRAVE_API_KEY }}
      - uses: actions/upload-artifact@v4
        with:
          name: feeds
          path: |
            feeds
            summary.json
