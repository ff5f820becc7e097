"""What each request used and cost, and the budgets that hold it."""
