from stillroom.cli import main

main(prog_name="stillroom")
