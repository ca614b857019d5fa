from hipify_build._cli import program

program()
