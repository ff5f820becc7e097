"""The only writer of people. Chat, files and SCIM all hand their edits to `service`."""
