"""Plans and commits operations: action calls, undos, imports and uploads."""
