"""The example company, a stand-in Slack, a mailbox and the browser page in front of them."""
