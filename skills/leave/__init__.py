"""Leave: requests, approvals, balances and who is out."""
