"""What the Pants plugin runs. `mochic step NAME REQUEST.json` calls `run` of the module NAME."""
