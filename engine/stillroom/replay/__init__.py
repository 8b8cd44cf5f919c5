"""Shows what a policy would have done to recorded conversations."""
