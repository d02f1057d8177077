"""What the benches share whose models learn from samples, step by step."""
