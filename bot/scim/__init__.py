"""SCIM 2.0, by which an identity provider keeps the roster. It only converts: the roster service makes the changes."""
