"""The `kqa` command. Each subcommand is a module with `run(args)`."""
