"""What the scripts of a stand-in toolkit import. Build folders keep those scripts, so these names never move."""
