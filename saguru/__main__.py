from saguru.crawler.cli import main

main()
