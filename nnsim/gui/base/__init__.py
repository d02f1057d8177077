"""What every part of the window uses: the hub, the player, background jobs and keys."""
