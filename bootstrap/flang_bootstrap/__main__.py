from flang_bootstrap.main import main

main()
