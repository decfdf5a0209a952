"""Plans an undo, and tells how far each action has been undone."""
