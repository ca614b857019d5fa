from hipify_build._frontends.cli.main import program

program()
