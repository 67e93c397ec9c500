"""The host of a plan: it carries out orders, within its permissions (io)."""
