#!/bin/sh
# Exports what is new since the last run. After a crash, running it again finishes the job.
# It runs in the folder that holds seeds.csv; further arguments go to the crawl.
exec saguru crawl profiles -a seeds=seeds.csv \
    -s SAGURU_STORE=saguru.db -s SAGURU_ONLY_NEW=1 -s SAGURU_SUMMARY=summary.json \
    -O 'feeds/%(time)s.xlsx' "$@"
