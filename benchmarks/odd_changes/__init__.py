"""How many planted faults a review puts first, and how often it marks a change that is right."""
