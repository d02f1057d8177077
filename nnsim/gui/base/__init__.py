"""What the whole window stands on: the hub, the player, background jobs and keys."""
