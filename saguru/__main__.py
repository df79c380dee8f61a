from saguru.cli import main

main()
