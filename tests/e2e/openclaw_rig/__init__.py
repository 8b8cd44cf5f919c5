"""What it takes to run the real OpenClaw offline: its installation, a gateway, and a scripted model."""
