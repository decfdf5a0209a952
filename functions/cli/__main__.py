from functions.cli import main

main(prog_name="ontofn")
