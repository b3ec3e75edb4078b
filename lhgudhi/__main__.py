from lhgudhi.cli.main import main

main()
