"""Shows plans, receipts and history to people and programs, the same way everywhere."""
