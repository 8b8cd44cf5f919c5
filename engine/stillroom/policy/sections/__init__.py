"""What a policy can say to each system. A module declares `SETTINGS`, `ENTRIES` or both; values are in policies/."""
