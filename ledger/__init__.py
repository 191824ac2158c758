"""What a team asserts: papers, claims, runs, manuscripts and gates."""
