"""What triagers decide. Each decision is checked, recorded, and can be undone."""
